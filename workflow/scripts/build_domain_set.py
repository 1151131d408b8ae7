from harmspectrum.pipeline.demographic_stages import stage_one
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.spending import Chats

with running(snakemake) as job:
    chats = Chats(snakemake.config)
    job.write(**stage_one(job, lambda model, _: chats[model].ask))
