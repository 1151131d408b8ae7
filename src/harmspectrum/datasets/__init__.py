"""Outside data: where it comes from, and how it becomes a study."""
