from harmspectrum.benchmark.embedded import predict
from harmspectrum.models.embedder import Embedder
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"])
    study, splits, anchors = job.read_study(), job.read("splits"), job.inputs["anchors"]
    predictions, choices = predict(study, splits, embedder.embed, anchors=anchors, **job.settings)
    job.write(predictions=predictions, choices=choices)
