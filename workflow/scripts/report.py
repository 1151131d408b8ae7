from pathlib import Path

from harmspectrum.catalogue import PARTS
from harmspectrum.pipeline.job import running
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import gather

with running(snakemake) as job:
    target = job.outputs["report"]
    folders = gather(map(Path, snakemake.input.results), target.parent)
    page = render(folders, PARTS, Labels.read(job.inputs["taxonomy"]), **job.settings)
    target.write_text(page, encoding="utf-8")
