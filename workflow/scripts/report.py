from pathlib import Path

import pandas as pd

from harmspectrum.pipeline.job import running
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import gather

with running(snakemake) as job:
    target = job.outputs["report"]
    folders = gather(map(Path, snakemake.input.results), target.parent)
    labels, published = Labels.read(job.inputs["taxonomy"]), pd.read_csv(job.inputs["published"])
    page = render(folders, labels, **job.settings, published=published)
    target.write_text(page, encoding="utf-8")
