from harmspectrum.config.root import parse_config
from harmspectrum.datasets import outside
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    config = parse_config(snakemake.config)
    source = outside.EMBEDDER if "model" in job.outputs else outside.PLURIHARMS
    source = outside.relocated(source, config.addresses)
    for file, path in zip(source.files, job.outputs.values(), strict=True):
        path.write_bytes(outside.obtain(source, file, outside.all_mirrors(config.mirrors)))
