from importlib import import_module

from harmspectrum.pipeline.job import running
from harmspectrum.report.drawing import draw
from harmspectrum.report.labels import Labels

with running(snakemake) as job:
    tables = job.read_all()
    labels = Labels.read(job.inputs.get("taxonomy")).with_codebook(tables.get("codebook"))
    module = import_module(snakemake.params.module)
    for name, path in job.outputs.items():
        draw(getattr(module, name), {**tables, "labels": labels}, path, simulated=job.simulated)
