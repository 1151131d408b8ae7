from harmspectrum.datasets.user.options import Options
from harmspectrum.datasets.user.study import import_study
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    study, notes = import_study(Options(**job.settings), **job.inputs)
    job.write_study(study)
    job.write(import_notes=notes)
