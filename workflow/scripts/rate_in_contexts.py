from harmspectrum.pipeline.demographic_stages import stage_two
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.spending import Chats

with running(snakemake) as job:
    chats = Chats(snakemake.config)
    job.write(**stage_two(job, job.read_all(), lambda model, _: chats[model].ask))
