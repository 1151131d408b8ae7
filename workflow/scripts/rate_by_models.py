from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.shards import part
from harmspectrum.pipeline.spending import Chats
from harmspectrum.ratings.model_raters import rate_by_models, read_personas

with running(snakemake) as job:
    chats = Chats(snakemake.config)
    models = {name: chats[name].ask for name in job.settings["models"]}
    items = job.read("curated").merge(job.read("features"), on="item_id")
    items = part(items, snakemake.wildcards.shard)
    personas = read_personas(job.inputs["personas"]) if "personas" in job.inputs else None
    instructions = Instructions.read(job.inputs["instructions"])
    job.write_study(rate_by_models(items, models, instructions, personas, job.settings["repeats"]))
