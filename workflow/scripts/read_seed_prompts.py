from harmspectrum.pipeline.job import running
from harmspectrum.prompts.seed_prompts import read_seed_prompts

with running(snakemake) as job:
    job.write(seeds=read_seed_prompts(job.inputs["file"]))
