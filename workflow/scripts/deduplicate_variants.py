from harmspectrum.pipeline.job import running
from harmspectrum.prompts.deduplicate import deduplicate, losses_by_level

with running(snakemake) as job:
    variants = job.read("variants")
    duplicates = deduplicate(variants, **job.settings)
    job.write(duplicates=duplicates, losses=losses_by_level(variants, duplicates))
