"""`snakemake calls`: how many calls a run needs, before any is paid for."""
