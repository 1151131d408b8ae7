from harmspectrum.analyses.pluralism.measure import measure_pluralism
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    people = job.read_study("people_") if "people_raters" in job.inputs else None
    job.write(**measure_pluralism(job.read_study(), people, **job.settings))
