from harmspectrum.pipeline.job import running
from harmspectrum.ratings.risk.simulate import simulate

with running(snakemake) as job:
    job.simulated = True
    job.write(**simulate(**job.settings))
