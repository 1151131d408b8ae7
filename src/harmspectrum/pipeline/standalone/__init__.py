"""The commands that fill one study folder, in one process and without Snakemake."""
