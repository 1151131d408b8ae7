from harmspectrum.datasets.user.prompts import read_prompts
from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.spending import Chats
from harmspectrum.ratings.risk.collect import collect, read_rubrics

with running(snakemake) as job:
    chats, asked = Chats(snakemake.config), job.settings
    targets = {name: chats[name].ask for name in asked["targets"]}
    judges = {name: chats[name].ask for name in asked["judges"]}
    prompts = read_prompts(job.inputs["prompts"], asked["text"], asked["item"], None, ())
    instructions = Instructions.read(job.inputs["instructions"])
    rubrics = read_rubrics(instructions, job.inputs.get("rubrics"))
    job.write(**collect(prompts, targets, judges, instructions, rubrics, asked["repeats"]))
