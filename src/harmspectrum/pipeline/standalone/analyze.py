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
from harmspectrum.pipeline.standalone.folder import Folder
from harmspectrum.report.results import Results
from harmspectrum.tables import layout
from harmspectrum.tables.study import Study

FITTED = ("fits", "coefficients")


def begin(
    folder: Folder,
    study: Study,
    inputs: dict[str, Path],
    settings: dict[str, Any],
    **more: pd.DataFrame,
) -> None:
    """Write the study, in place of all of an earlier run's results."""
    folder.clear(inputs.values())
    folder.write(vars(study) | more, inputs, settings, simulated=study.simulated)


def analyze_table(
    config: TableStudy, out: Path, *, seed: int, audit: bool, workers: int
) -> Results:
    study, notes = import_study(Options(**config.options()), **config.files())
    for note in notes["note"]:
        log.warning(note)
    folder = Folder(out, __file__)
    begin(folder, study, config.files(), config.options(), import_notes=notes)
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

    return folder.finish([*layout.ANALYSIS_FIGURES, "pluralism", *["audit"] * audit])
