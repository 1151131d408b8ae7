"""The paths under results/, as rules name them."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from harmspectrum import catalogue
from harmspectrum.datasets.outside import Source
from harmspectrum.declarations.steps import Step
from harmspectrum.home import RESULTS

REPORT = RESULTS / "report.html"
LOGS = RESULTS / "logs"
# How many calls to models the current run has made.
LEDGER = Path(".snakemake") / "harmspectrum-calls"


def named(paths: Mapping[str, str | PathLike[str]]) -> dict[str, str]:
    """Return named inputs or outputs. Snakemake reserves "items", so that becomes "items_"."""
    return {"items_" if name == "items" else name: fspath(path) for name, path in paths.items()}


def unmarked(given: Any) -> dict[str, Path]:
    """Return a job's named inputs or outputs under their own names, leaving out the lists."""
    single = {name: path for name, path in given.items() if isinstance(path, str)}
    return {name.removesuffix("_"): Path(path) for name, path in single.items()}


def tables(*names: str, study: str = "{study}") -> dict[str, str]:
    return named({name: catalogue.table_path(RESULTS / study, name) for name in names})


def shards(*names: str, shard: str = "{shard}") -> dict[str, str]:
    folder = RESULTS / "shards" / "{study}" / shard
    return {key: str(folder / Path(path).name) for key, path in tables(*names).items()}


def files(study: str, names: Iterable[str] = (), steps: Iterable[Step] = ()) -> list[str]:
    """Return some of a study's tables, and all that some steps write."""
    return list(map(str, catalogue.paths(RESULTS / study, names, steps)))


def exports(study: str = "{study}") -> dict[str, str]:
    files = {
        "qualtrics": "qualtrics.txt",
        "tasks": "label_studio_tasks.json",
        "labelling": "label_studio_config.xml",
    }
    return {key: str(RESULTS / study / "export" / file) for key, file in files.items()}


def downloads(source: Source) -> dict[str, str]:
    return named(source.downloads())
