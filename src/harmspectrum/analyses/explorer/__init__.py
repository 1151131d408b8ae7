"""The part of the report in which a reader searches the prompts and their ratings."""
