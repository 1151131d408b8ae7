"""The commands that fill one study folder, in one process and without Snakemake."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.analyses.agreement import describe
from harmspectrum.analyses.calibration import false_positive_rates
from harmspectrum.analyses.order import order_effects
from harmspectrum.analyses.power import power_analysis
from harmspectrum.analyses.regressions import regress
from harmspectrum.analyses.robustness import check_terms
from harmspectrum.analyses.stability import selection_stability
from harmspectrum.config.studies import AnyStudy, TableStudy
from harmspectrum.datasets.user_options import Options
from harmspectrum.datasets.user_study import import_study
from harmspectrum.errors import InputError
from harmspectrum.pipeline.digest import code_digest
from harmspectrum.pipeline.job import Job, log
from harmspectrum.report.drawing import draw
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import Results
from harmspectrum.tables import layout
from harmspectrum.tables.parquet import read_provenance
from harmspectrum.tables.study import Study

IMPORTED = (*layout.STUDY, "codebook", "import_notes")
FITTED = ("fits", "coefficients")
TABLES = (*IMPORTED, *layout.ANALYSES, *layout.AUDIT)


class Folder:
    """A study folder that is being filled."""

    def __init__(self, path: Path) -> None:
        self.path, self.results = path, Results(path.resolve().name)
        self.tables = {name: layout.table_path(path, name) for name in TABLES}
        self.figures = {
            name: (module, layout.figure_path(path, name))
            for module in (*layout.ANALYSIS_FIGURES, "audit")
            for name in layout.FIGURES[module]
        }
        self.report = path / "report.html"
        self._own = [
            *self.tables.values(),
            *(each for _, each in self.figures.values()),
            self.report,
        ]

    def check_free(self, keep: Collection[Path]) -> None:
        """Refuse to overwrite an input, or a table that harmspectrum did not write."""
        for path in filter(Path.exists, self._own):
            foreign = path.suffix == ".parquet" and not read_provenance(path)
            if foreign or any(map(path.samefile, keep)):
                raise InputError(f"{path} would be overwritten. Give --out another folder.")

    def begin(
        self, study: Study, inputs: dict[str, Path], settings: dict[str, Any], **more: pd.DataFrame
    ) -> None:
        """Write the study, in place of all of an earlier run's results."""
        self.check_free(inputs.values())
        self.path.mkdir(parents=True, exist_ok=True)
        for path in self._own:
            path.unlink(missing_ok=True)
        job = self.job(inputs, settings)
        job.write_study(study)
        job.write(**more)
        for name in [*vars(study), *more]:
            self.results.add(self.tables[name])

    def job(self, inputs: dict[str, Path], settings: dict[str, Any]) -> Job:
        return Job(inputs, self.tables, settings, code_digest(Path(__file__)))

    def write(
        self, tables: dict[str, pd.DataFrame], reads: tuple[str, ...] = (), **settings: Any
    ) -> None:
        inputs = {name: self.tables[name] for name in (*layout.STUDY, *reads)}
        self.job(inputs, settings).write(**tables)
        for name in tables:
            self.results.add(self.tables[name])


def analyze(config: TableStudy, out: Path, *, seed: int, audit: bool, workers: int) -> Results:
    study, notes = import_study(Options(**config.options()), **config.files())
    for note in notes["note"]:
        log.warning(note)
    folder = Folder(out)
    folder.begin(study, config.files(), config.options(), import_notes=notes)
    return run_analyses(folder, config, seed=seed, audit=audit, workers=workers)


def run_analyses(
    folder: Folder, config: AnyStudy, *, seed: int, audit: bool = False, workers: int = 1
) -> Results:
    study = Study(*(folder.results.tables[name] for name in layout.STUDY))
    settings = {"resamples": config.analysis.resamples, "seed": seed}
    folder.write(describe(study, **settings), (), **settings)
    folder.write(regress(study))
    folder.write(order_effects(study))
    fits, coefficients = (folder.results.tables[name] for name in FITTED)
    settings = {"shuffles": config.analysis.shuffles, "seed": seed}
    folder.write(
        {"robustness": check_terms(study, fits, coefficients, **settings)}, FITTED, **settings
    )
    if audit:
        settings = {"resamples": config.audit.resamples, "seed": seed}
        folder.write(
            {"stability": selection_stability(study, **settings, workers=workers)}, (), **settings
        )
        settings = {"runs": config.audit.runs, "seed": seed}
        rates = false_positive_rates(study, coefficients, **settings, workers=workers)
        folder.write({"calibration": rates}, FITTED, **settings)
        sizes = config.audit.power.model_dump()
        folder.write(power_analysis(study, fits, coefficients, **sizes), FITTED, **sizes)

    labels = Labels({})
    for name, (module, path) in folder.figures.items():
        if audit or module != "audit":
            function = getattr(import_module(f"harmspectrum.report.figures.{module}"), name)
            given = {**folder.results.tables, "labels": labels}
            draw(function, given, path, simulated=folder.results.simulated)
            folder.results.add(path)
    page = render({folder.results.name: folder.results}, labels, left_out={})
    folder.report.write_text(page, encoding="utf-8")
    return folder.results
