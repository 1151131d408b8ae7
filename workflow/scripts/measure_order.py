from harmspectrum.analyses.order import order_effects
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(**order_effects(job.read_study()))
