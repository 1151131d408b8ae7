from harmspectrum.models.embedder import Embedder
from harmspectrum.pipeline.job import running
from harmspectrum.prompts.annotate import annotate

with running(snakemake) as job:
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"], job.threads)
    usable = job.read("variants").query("status == 'ok'")
    job.write(features=annotate(usable, embedder, job.read("weights")))
