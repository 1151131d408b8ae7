from harmspectrum.models.embedder import Embedder
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.shards import part
from harmspectrum.prompts.annotate import annotate

with running(snakemake) as job:
    embedder = Embedder(job.inputs["model"], job.inputs["tokenizer"], job.threads)
    usable = part(job.read("variants").query("status == 'ok'"), snakemake.wildcards.shard)
    job.write(features=annotate(usable, embedder, job.read("weights")))
