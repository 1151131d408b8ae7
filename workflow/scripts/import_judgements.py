from harmspectrum.datasets.user.risk_scores import Layout, read_scores
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    job.write(risk_judgements=read_scores(job.inputs["file"], Layout(**job.settings)))
