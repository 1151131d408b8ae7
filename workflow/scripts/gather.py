from pathlib import Path

from harmspectrum.pipeline.job import log, running
from harmspectrum.pipeline.shards import gather

with running(snakemake) as job:
    for key, shards in snakemake.input.items():
        name = key.removesuffix("_")
        rows = gather(name, list(map(Path, shards)), job.outputs[name])
        log.info("Wrote %s: %s rows", job.outputs[name], f"{rows:,}")
