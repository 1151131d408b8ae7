from harmspectrum.analyses.regressions.robustness import check_terms
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    fits, coefficients = job.read("fits"), job.read("coefficients")
    job.write(robustness=check_terms(job.read_study(), fits, coefficients, **job.settings))
