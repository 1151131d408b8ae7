import pandas as pd

from harmspectrum.models.instructions import Instructions
from harmspectrum.papers.pluriharms.release import import_release
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.shards import part
from harmspectrum.pipeline.spending import Chats
from harmspectrum.prompts.annotate_by_model import annotate_by_model

with running(snakemake) as job:
    chat = Chats(snakemake.config)[job.settings["model"]]
    instructions = Instructions.read(job.inputs["instructions"])
    if "variants" in job.inputs:
        texts = part(job.read("variants").query("status == 'ok'"), snakemake.wildcards.shard)
    else:
        texts = import_release(job.inputs["prompts"].parent).items
    taxonomy = pd.read_csv(job.inputs["taxonomy"])
    job.write(**annotate_by_model(texts, taxonomy, instructions, chat.ask))
