from harmspectrum.analyses.replication import read_claims, replicate
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(replication=replicate(read_claims(job.inputs["claims"]), job.read_all()))
