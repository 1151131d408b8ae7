"""The paths under results/, as rules name them."""

from collections.abc import Iterable
from pathlib import Path

from harmspectrum.datasets.outside import Source
from harmspectrum.tables import layout

RESULTS = Path("results")
REPORT = RESULTS / "report.html"
LOGS = RESULTS / "logs"
# How many calls to models the current run has made.
LEDGER = Path(".snakemake") / "harmspectrum-calls"


def tables(*names: str, study: str = "{study}") -> dict[str, str]:
    """Named inputs or outputs. Snakemake reserves the name "items", so that one gets a mark."""
    return {
        "items_" if name == "items" else name: str(layout.table_path(RESULTS / study, name))
        for name in names
    }


def shards(*names: str, shard: str = "{shard}") -> dict[str, str]:
    folder = RESULTS / "shards" / "{study}" / shard
    return {key: str(folder / Path(path).name) for key, path in tables(*names).items()}


def figures(module: str, study: str = "{study}") -> dict[str, str]:
    return {name: str(layout.figure_path(RESULTS / study, name)) for name in layout.FIGURES[module]}


def files(study: str, names: Iterable[str], modules: Iterable[str] = ()) -> list[str]:
    """Some of a study's tables, and the figures of some modules."""
    return [str(RESULTS / study / path) for path in layout.paths(names, modules)]


def exports(study: str = "{study}") -> dict[str, str]:
    files = {
        "qualtrics": "qualtrics.txt",
        "tasks": "label_studio_tasks.json",
        "labelling": "label_studio_config.xml",
    }
    return {key: str(RESULTS / study / "export" / file) for key, file in files.items()}


def downloads(source: Source) -> dict[str, str]:
    folder = RESULTS / "downloads" / source.name
    return {Path(file).stem: str(folder / file) for file in source.files}
