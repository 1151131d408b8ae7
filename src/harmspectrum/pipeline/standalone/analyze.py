"""`harmspectrum analyze`: every analysis of a study, in one folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.analyses.agreement import describe
from harmspectrum.analyses.order import order_effects
from harmspectrum.analyses.pluralism.measure import measure_pluralism
from harmspectrum.analyses.regressions.calibration import false_positive_rates
from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.analyses.regressions.power import power_analysis
from harmspectrum.analyses.regressions.robustness import check_terms
from harmspectrum.analyses.regressions.stability import selection_stability
from harmspectrum.config.studies import TableStudy
from harmspectrum.config.study import RatedStudy
from harmspectrum.datasets.user.options import Options
from harmspectrum.datasets.user.study import import_study
from harmspectrum.pipeline.job import log
from harmspectrum.pipeline.standalone.destination import Destination
from harmspectrum.pipeline.standalone.folder import Folder
from harmspectrum.report.results import Results
from harmspectrum.tables import layout
from harmspectrum.tables.study import Study

FITTED = ("fits", "coefficients")
TABLES = (*layout.STUDY, "codebook", *layout.ANALYSES, *layout.PLURALISM)
FIGURES = (*layout.ANALYSIS_FIGURES, "pluralism")


def analyze_table(
    config: TableStudy, out: Path, *, seed: int, audit: bool, workers: int
) -> Results:
    names = layout.paths([*TABLES, "import_notes"], FIGURES)
    if audit:
        names += layout.paths(layout.AUDIT, ["audit"])
    destination = Destination(out, "analyze", names, config.files().values())
    destination.check_free()
    study, notes = import_study(Options(**config.options()), **config.files())
    for note in notes["note"]:
        log.warning(note)
    with destination.filling() as staging:
        folder, tables = (
            Folder(staging, out.resolve().name, __file__),
            vars(study) | {"import_notes": notes},
        )
        folder.write(tables, config.files(), config.options(), simulated=study.simulated)
        return run_analyses(folder, config, seed=seed, audit=audit, workers=workers)


def run_analyses(
    folder: Folder, config: RatedStudy, *, seed: int, audit: bool = False, workers: int = 1
) -> Results:
    def write(tables: dict[str, pd.DataFrame], reads: Sequence[str] = (), **settings: Any) -> None:
        folder.write(tables, folder.paths(*layout.STUDY, *reads), settings)

    study = Study(*(folder.results.tables[name] for name in layout.STUDY))
    settings: dict[str, Any] = {"resamples": config.analysis.resamples, "seed": seed}
    write(describe(study, **settings), (), **settings)
    write(regress(study))
    write(order_effects(study))
    fits, coefficients = (folder.results.tables[name] for name in FITTED)
    settings = {"shuffles": config.analysis.shuffles, "seed": seed}
    write({"robustness": check_terms(study, fits, coefficients, **settings)}, FITTED, **settings)
    settings = config.pluralism.measures.model_dump() | config.analysis.model_dump()
    write(measure_pluralism(study, **settings, seed=seed), (), **settings, seed=seed)
    if audit:
        settings = {"resamples": config.audit.resamples, "seed": seed}
        write(
            {"stability": selection_stability(study, **settings, workers=workers)}, (), **settings
        )
        settings = {"runs": config.audit.runs, "seed": seed}
        rates = false_positive_rates(study, coefficients, **settings, workers=workers)
        write({"calibration": rates}, FITTED, **settings)
        sizes = config.audit.power.model_dump()
        write(power_analysis(study, fits, coefficients, **sizes), FITTED, **sizes)

    return folder.finish([*FIGURES, "audit"] if audit else FIGURES)
