from harmspectrum.benchmark.prompted.run import ask_models
from harmspectrum.models.embedder import Embedder
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.spending import Chats

with running(snakemake) as job:
    chats = Chats(snakemake.config)
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"])
    settings = {key: value for key, value in job.settings.items() if key != "identities"}
    predictions = ask_models(
        job.read_study(),
        job.read("splits"),
        lambda name: chats[name].ask,
        embedder,
        job.inputs["instructions"].parent,
        **settings,
    )
    job.write(model_predictions=predictions)
