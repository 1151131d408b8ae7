from importlib import import_module

from harmspectrum.report.drawing import draw
from harmspectrum.report.labels import Labels
from harmspectrum.pipeline.job import running

with running(snakemake) as job:
    given = {**job.read_all(), "labels": Labels.read(job.inputs.get("taxonomy"))}
    module = import_module(snakemake.params.module)
    for name, path in job.outputs.items():
        draw(getattr(module, name), given, path, simulated=job.simulated)
