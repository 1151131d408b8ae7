"""Where each table and figure lies within a study's folder."""

from collections.abc import Iterable
from pathlib import Path

from harmspectrum.tables.catalogue import (
    agreement,
    benchmark,
    building,
    demographic,
    moderation,
    pluralism,
    regressions,
    risk,
    study,
)

STUDY = ("items", "raters", "ratings")
CURATION = ("curated", "curation_comparison", "curation_history", "curation_balance")
ANNOTATIONS = ("annotations", "harm_trees", "value_stances")
SCREENING = ("exclusions", "quality", "raw_ratings", "subscales", "loadings")
COLLECTED = (*SCREENING, "consents", "import_notes")
AGREEMENT = (
    "item_summary",
    "levels",
    "level_trends",
    "agreement",
    "decomposition",
    "contested",
    "agreement_notes",
)
REGRESSIONS = ("fits", "coefficients", "lasso_path", "regression_notes")
ORDER = ("order_effects", "order_curves", "order_notes")
ANALYSES = (*AGREEMENT, *REGRESSIONS, *ORDER, "robustness")
PLURALISM = ("disparities", "group_rates", "consistency", "persona_gaps", "pluralism_notes")
AUDIT = ("stability", "calibration", "power", "sample_sizes")

# In the order of docs/tables.md.
PARTS = (
    study,
    building,
    agreement,
    regressions,
    pluralism,
    benchmark,
    demographic,
    risk,
    moderation,
)
TABLES = {name: table for part in PARTS for name, table in part.TABLES.items()}
# The functions that draw, by their module in report/figures.
FIGURES: dict[str, tuple[str, ...]] = {
    module: names for part in PARTS for module, names in part.FIGURES.items()
}
ANALYSIS_FIGURES = ("ratings", "agreement", "regressions", "checks")


def table_path(folder: Path, name: str) -> Path:
    return folder / TABLES[name].folder / f"{name}.parquet"


def figure_path(folder: Path, name: str) -> Path:
    return folder / "figures" / f"{name}.png"


def paths(tables: Iterable[str], modules: Iterable[str] = ()) -> list[Path]:
    """Give the paths, within a study's folder, of some tables and of some modules' figures."""
    figures = (figure_path(Path(), name) for module in modules for name in FIGURES[module])
    return [*(table_path(Path(), name) for name in tables), *figures]
