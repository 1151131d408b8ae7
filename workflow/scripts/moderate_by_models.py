from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.spending import Chats
from harmspectrum.ratings.moderators import moderate

with running(snakemake) as job:
    chats = Chats(snakemake.config)
    models = {name: chats[name].ask for name in job.settings["models"]}
    instructions = Instructions.read(job.inputs["instructions"])
    replies, labels = moderate(job.read("pairs"), models, instructions)
    job.write(moderator_replies=replies, moderator_labels=labels)
