"""A study folder that a command fills, in one process and without Snakemake."""

from collections.abc import Collection, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.pipeline.digest import code_digest
from harmspectrum.pipeline.job import Job
from harmspectrum.pipeline.manifest import write_manifest
from harmspectrum.report.drawing import draw
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import Results
from harmspectrum.tables import layout
from harmspectrum.tables.parquet import read_provenance


class Folder:
    """`command` is the file of the code that fills it, for the tables' provenance."""

    def __init__(self, path: Path, command: str) -> None:
        self.path, self.results = path, Results(path.resolve().name)
        self.tables = {name: layout.table_path(path, name) for name in layout.TABLES}
        self.report = path / "report.html"
        self._code = code_digest(Path(command))
        figures = [name for names in layout.FIGURES.values() for name in names]
        self._own = [
            *self.tables.values(),
            *(layout.figure_path(path, name) for name in figures),
            self.report,
        ]

    def check_free(self, inputs: Collection[Path]) -> None:
        """Refuse to overwrite an input, or a table that harmspectrum did not write."""
        for path in filter(Path.exists, self._own):
            foreign = path.suffix == ".parquet" and not read_provenance(path)
            if foreign or any(map(path.samefile, inputs)):
                raise InputError(f"{path} would be overwritten. Give --out another folder.")

    def clear(self, inputs: Collection[Path]) -> None:
        """Remove an earlier run's results, so that none is taken for this run's."""
        self.check_free(inputs)
        self.path.mkdir(parents=True, exist_ok=True)
        for path in self._own:
            path.unlink(missing_ok=True)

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
        self.report.write_text(page, encoding="utf-8")
        write_manifest(self.path)
        return self.results
