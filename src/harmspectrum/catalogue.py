"""Every table, figure and step of the product, and where each file lies in a study's folder."""

from collections.abc import Iterable
from pathlib import Path

from harmspectrum.analyses.registry import ANALYSES
from harmspectrum.declarations.steps import Figures, Step, load
from harmspectrum.papers.registry import PAPERS

# The building chain runs as plain rules, and declares its tables and figures as an analysis does.
DATASETS, PROMPTS, ANNOTATOR, RATINGS = (
    load(f"harmspectrum.{package}")
    for package in ("datasets", "prompts", "prompts.annotator", "ratings")
)
# In the order of the report, and of docs/tables.md.
PARTS = (DATASETS, PROMPTS, ANNOTATOR, RATINGS, *PAPERS, *ANALYSES)
TABLES = {name: table for part in PARTS for name, table in part.tables.items()}
STEPS = {step.name: step for part in PARTS for step in part.steps}


def table_path(folder: Path, name: str) -> Path:
    return folder / TABLES[name].folder / f"{name}.parquet"


def output_paths(folder: Path, step: Step) -> dict[str, Path]:
    """Return the path of each table that a step writes, or of each figure that it draws."""
    if isinstance(step, Figures):
        return {name: folder / "figures" / f"{name}.png" for name in step.draws}
    return {name: table_path(folder, name) for name in step.writes}


def paths(folder: Path, tables: Iterable[str] = (), steps: Iterable[Step] = ()) -> list[Path]:
    """Return the paths of some tables, and of all that some steps write."""
    written = (path for step in steps for path in output_paths(folder, step).values())
    return list(dict.fromkeys([*(table_path(folder, name) for name in tables), *written]))


def every_path(folder: Path) -> list[Path]:
    return paths(folder, TABLES, STEPS.values())
