from harmspectrum.datasets.saferlhf.release import read_release
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    pairs, labels = read_release(list(job.inputs.values()), **job.settings)
    job.write(pairs=pairs, pair_labels=labels)
