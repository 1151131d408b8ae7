"""What the Snakemake rules and their scripts need: targets, digests, logs and messages."""
