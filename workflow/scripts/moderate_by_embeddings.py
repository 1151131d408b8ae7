from harmspectrum.analyses.moderation.embedded import embedded_labels
from harmspectrum.models.embedder import Embedder
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"], job.threads)
    pairs, labels = job.read("pairs"), job.read("pair_labels")
    job.write(embedded_labels=embedded_labels(pairs, labels, embedder.embed))
