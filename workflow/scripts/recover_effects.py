from harmspectrum.analyses.regressions.recovery import recover
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(recovery=recover(**job.read_all()))
