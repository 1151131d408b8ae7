from harmspectrum.analyses.regressions.stability import selection_stability
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(stability=selection_stability(job.read_study(), **job.settings, workers=job.threads))
