"""One study's steps, run in this process and in memory. The commands and Python work in one."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from harmspectrum import catalogue
from harmspectrum.analyses.registry import ANALYSES
from harmspectrum.config.root import Config
from harmspectrum.datasets.outside import Download, all_mirrors
from harmspectrum.declarations.steps import Analysis, Figures, Step
from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.home import TAXONOMY
from harmspectrum.papers.registry import PAPERS
from harmspectrum.pipeline.destination import Destination
from harmspectrum.pipeline.engine import run_step
from harmspectrum.pipeline.job import Job, log
from harmspectrum.pipeline.wiring import code_of, inputs_of, settings_of
from harmspectrum.provenance.inventory import REPORT
from harmspectrum.report.findings import findings, omissions
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import StudyResults
from harmspectrum.tables import parquet
from harmspectrum.tables.memory import MemoryFile, store


class Workspace:
    """One study's settings and results. `files` holds each result, by its path in the study."""

    def __init__(
        self, settings: Any, config: Config, files: Iterable[Path] = (), *, simulated: bool = False
    ) -> None:
        self.settings, self.config, self._simulated = settings, config, simulated
        self.files = {Path(file): file for file in files}

    def table(self, name: str) -> Path | None:
        return self.files.get(catalogue.table_path(Path(), name))

    def job(self, step: Step) -> Job:
        def locate(name: str, other: str | None) -> Path:
            if other:
                raise InputError(f"Only the workflow can compare with another study, {other!r}.")
            if not (file := self.table(name)):
                raise InputError(f"{step.name} needs the table {name!r}, which this study lacks.")
            return file

        made, mirrors = [*filter(self.table, step.reads_if_made)], all_mirrors(self.config.mirrors)
        inputs: dict[str, Any] = {
            name: file.fetch(mirrors) if isinstance(file, Download) else file
            for name, file in inputs_of(step, self.settings, made, locate).items()
        }
        outputs = catalogue.output_paths(Path(), step)
        return Job(
            inputs,
            {name: MemoryFile(path) for name, path in outputs.items()},
            settings_of(step, self.settings, self.config),
            code_of(step),
            threads=os.cpu_count() or 1,
        )

    def run(self, steps: Iterable[Step]) -> None:
        """Run each step whose results are not there yet."""
        for step in steps:
            if not self.files.keys() >= set(catalogue.paths(Path(), steps=[step])):
                job = self.job(step)
                job.simulated = job.simulated or self._simulated
                run_step(step, job, self.settings, self.config)
                self.files |= {Path(file): file for file in job.outputs.values()}
                if "import_notes" in job.outputs:
                    for note in parquet.read(job.outputs["import_notes"])["note"]:
                        log.warning(note)

    def results(self, name: str) -> StudyResults:
        return StudyResults.of(name, self.files.values())

    def findings(self) -> list[str]:
        return findings(self.results(""), catalogue.PARTS, Labels.read(TAXONOMY))

    def left_out(self) -> list[str]:
        return omissions(self.results(""))

    def finish(self, steps: Collection[Step], folder: Path, name: str) -> None:
        """Run these steps and write every file. With any step, write the report of `name` too."""
        self.run(steps)
        for path, file in self.files.items():
            store(folder / path, file.read_bytes())
        if steps:
            page = render({name: self.results(name)}, catalogue.PARTS, Labels.read(TAXONOMY))
            store(folder / REPORT, page.encode())

    def fill(self, out: Path, command: str, steps: Sequence[Step]) -> None:
        """Run a command's steps into `--out`. The first reads the user's files."""
        inputs = map(Path, steps[0].files_of(self.settings).values())
        destination = Destination(out, command, catalogue.paths(Path(), steps=steps), [*inputs])
        destination.check_free()
        # Before the folder is made, so that a faulty file leaves nothing behind.
        self.run(steps[:1])
        with destination.filling() as staging:
            self.finish(steps, staging, destination.name)


def source_steps(settings: Any) -> list[Step]:
    """Return the steps that belong to a study's source, such as the import of its file."""
    return [step for part in (catalogue.DATASETS, *PAPERS) for step in part.steps_for(settings)]


def choose_steps(
    settings: Any, only: Sequence[str] | None = None, also: Sequence[str] = ()
) -> list[Step]:
    """Return the steps of some analyses and of those that they need, in an order that can be run.

    Without `only` they are the default analyses of a study with these settings, and `also`.
    """
    known = {each.name: each for each in ANALYSES if each.steps}
    aliases = {each.alias: each for each in known.values() if each.alias}
    for name in (*(only or ()), *also):
        if name not in known | aliases:
            guess = suggestion(name, known)
            guess = f" {guess}" if guess.endswith("?") else ""
            raise InputError(
                f"There is no analysis {name!r}.{guess} Choose from {listing(known, 30)}."
            )
    if only is None:
        only = [
            name for name, each in known.items() if each.enabled(settings) and not each.on_request
        ]
    makers = {table: each for each in ANALYSES for step in each.steps for table in step.writes}
    chosen: dict[str, Analysis] = {}

    def add(analysis: Analysis) -> None:
        for table in (table for step in analysis.steps for table in step.reads):
            if makers.get(table, analysis) is not analysis:
                add(makers[table])
        chosen.setdefault(analysis.name, analysis)

    for name in ("distribution", *only, *also):
        add((known | aliases)[name])
    steps = [step for each in chosen.values() for step in each.steps_for(settings)]
    return sorted(steps, key=lambda step: isinstance(step, Figures))
