from harmspectrum.pipeline.job import running
from harmspectrum.prompts.expand import expand, read_frames

with running(snakemake) as job:
    frames = read_frames(job.inputs["frames"])
    job.write(variants=expand(job.read("seeds"), frames, **job.settings))
