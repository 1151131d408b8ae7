from harmspectrum.analyses.context_changes import context_changes
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(context_changes=context_changes(job.read_study(), job.read("contexts")))
