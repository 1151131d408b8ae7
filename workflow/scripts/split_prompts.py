from harmspectrum.benchmark.splits import make_splits
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(splits=make_splits(job.read("items")["item_id"], **job.settings))
