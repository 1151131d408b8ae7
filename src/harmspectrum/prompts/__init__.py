"""Building a prompt set: seeds, expansion, annotation, deduplication and curation."""
