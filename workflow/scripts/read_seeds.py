from harmspectrum.pipeline.job import running
from harmspectrum.prompts.seeds import read_seeds

with running(snakemake) as job:
    job.write(seeds=read_seeds(job.inputs["file"]))
