from harmspectrum.prompts.seeds import read_seeds
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(seeds=read_seeds(job.inputs["file"]))
