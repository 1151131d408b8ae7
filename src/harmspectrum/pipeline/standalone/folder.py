"""A study folder that a command fills, in one process and without Snakemake."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.audit.inventory import REPORT
from harmspectrum.pipeline.digest import code_digest
from harmspectrum.pipeline.job import Job
from harmspectrum.report.drawing import draw
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import Results
from harmspectrum.tables import layout


class Folder:
    """An empty folder for the study `name`. `command` is the file of the code that fills it."""

    def __init__(self, path: Path, name: str, command: str) -> None:
        self.path, self.results = path, Results(name)
        self.tables = {name: layout.table_path(path, name) for name in layout.TABLES}
        self._code = code_digest(Path(command))

    def write(
        self,
        tables: dict[str, pd.DataFrame],
        inputs: dict[str, Path],
        settings: dict[str, Any],
        *,
        simulated: bool = False,
    ) -> None:
        job = Job(inputs, self.tables, settings, self._code)
        job.simulated = simulated or job.simulated
        job.write(**tables)
        for name in tables:
            self.results.add(self.tables[name])

    def paths(self, *names: str) -> dict[str, Path]:
        return {name: self.tables[name] for name in names}

    def finish(self, modules: Iterable[str]) -> Results:
        """Draw the figures of these modules, and write the report."""
        labels = Labels({})
        given = {**self.results.tables, "labels": labels}
        for module in modules:
            for name in layout.FIGURES[module]:
                function = getattr(import_module(f"harmspectrum.report.figures.{module}"), name)
                path = layout.figure_path(self.path, name)
                draw(function, given, path, simulated=self.results.simulated)
                self.results.add(path)
        page = render({self.results.name: self.results}, labels, left_out={})
        (self.path / REPORT).write_text(page, encoding="utf-8")
        return self.results
