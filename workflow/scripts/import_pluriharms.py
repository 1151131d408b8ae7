from harmspectrum.datasets.pluriharms import import_release
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write_study(import_release(job.inputs["prompts"].parent))
