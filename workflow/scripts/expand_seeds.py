from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.shards import part
from harmspectrum.prompts.expand import expand, read_frames

with running(snakemake) as job:
    frames = read_frames(job.inputs["frames"])
    seeds = part(job.read("seeds"), snakemake.wildcards.shard)
    job.write(variants=expand(seeds, frames, **job.settings))
