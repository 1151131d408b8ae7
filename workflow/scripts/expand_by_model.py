from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.shards import part
from harmspectrum.pipeline.spending import Chats
from harmspectrum.prompts.expand_by_model import expand_by_model

with running(snakemake) as job:
    chat = Chats(snakemake.config)[job.settings["model"]]
    instructions = Instructions.read(job.inputs["instructions"])
    seeds = part(job.read("seeds"), snakemake.wildcards.shard)
    job.write(variants=expand_by_model(seeds, instructions, chat.ask))
