from harmspectrum.pipeline.calls.summary import summary
from harmspectrum.pipeline.job import running
from harmspectrum.pipeline.spending import Chats

with running(snakemake) as job:
    counts = summary(Chats(snakemake.config))
    job.outputs["summary"].write_text(counts + "\n", encoding="utf-8")
    job.summary = counts
