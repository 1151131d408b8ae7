from harmspectrum.analyses.agreement import describe
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(**describe(job.read_study(), **job.settings))
