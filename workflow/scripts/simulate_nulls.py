from harmspectrum.analyses.regressions.calibration import false_positive_rates
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    study, coefficients = job.read_study(), job.read("coefficients")
    rates = false_positive_rates(study, coefficients, **job.settings, workers=job.threads)
    job.write(calibration=rates)
