from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(**regress(job.read_study()))
