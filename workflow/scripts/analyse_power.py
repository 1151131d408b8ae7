from harmspectrum.analyses.regressions.power import power_analysis
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    fits, coefficients = job.read("fits"), job.read("coefficients")
    job.write(**power_analysis(job.read_study(), fits, coefficients, **job.settings))
