"""How a step and an analysis are declared, for Snakemake, the commands and Python alike."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from harmspectrum.declarations.settings import Section
from harmspectrum.tables.columns import Table

# The tables that make a study.
STUDY = ("items", "raters", "ratings")
# A test of a study's settings.
Condition = Callable[[Any], object]
Files = Mapping[str, PathLike[str]]


def always(_study: Any) -> bool:
    return True


def has_ratings(study: Any) -> bool:
    return study.rated


def has_source(source: str) -> Condition:
    return lambda study: getattr(study, "source", None) == source


def numbered(prefix: str, paths: Iterable[Path]) -> Files:
    return {f"{prefix}_{number}": path for number, path in enumerate(paths, 1)}


@dataclass(frozen=True, kw_only=True)
class Step:
    """A function from tables to tables.

    The function is given whatever its parameters name: a table that it reads, a file, another
    study, the last part of a key under `settings`, or one of these:

    - `study`: the tables `items`, `raters` and `ratings`, with `codebook` if the step reads it.
    - `tables`, `files`: all that it reads of either kind, by name.
    - `settings`: all of the study's settings. Only the keys under `settings` rerun the step.
    - `workers`: how many threads or processes it may use.
    - `ask_of`: a function from a model's name to the function that asks that model.

    It returns a dict with each table that it writes, or the table itself if there is only one.
    """

    name: str
    """The name of its Snakemake rule."""
    function: str
    """Where it is in the analysis's folder, as ".module:function". It is imported only to run."""
    reads: tuple[str, ...] = ()
    reads_if_made: tuple[str, ...] = ()
    """Tables that it reads only if another step makes them for this study."""
    writes: tuple[str, ...] = ()
    files: Files | Callable[[Any], Files] = field(default_factory=dict)
    """Resources, downloads and users' files, or a function of the study that gives them."""
    other_studies: Callable[[Any], Mapping[str, str | None]] = lambda _study: {}
    """For each parameter that takes another study, that study's name."""
    settings: tuple[str, ...] = ()
    """Dotted keys of the study's config, and "seed"."""
    needs: Condition = always
    """What a study needs for this step, besides what it needs for the analysis."""
    asks: tuple[str, ...] = ()
    """The stages, among the study's `model_names`, whose language models it calls."""
    simulates: bool = False
    warns_of: str | None = None
    """A table of notes that it writes, whose notes the workflow repeats as warnings."""
    heavy: bool = False
    """Whether it asks a cluster for more time and memory."""
    threads: int = 1

    def files_of(self, study: Any) -> Files:
        return self.files(study) if callable(self.files) else self.files

    def models_of(self, study: Any) -> list[str]:
        return [name for stage in self.asks for name in study.model_names().get(stage, ())]


@dataclass(frozen=True, kw_only=True)
class Figures(Step):
    """A step that draws. Its `function` is only a module, with a function for each figure.

    Each takes the tables that its parameters name, and `labels` for the names of terms.
    """

    draws: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis:
    """All that one folder adds to the product. It is `ANALYSIS` in that folder's steps.py.

    The report also uses these files of the folder, where they exist: `findings.py`, with a function
    `findings(results, labels)` that gives sentences; `section.html` with its `section.css` and
    `section.js`; and `chapter.html`, for a part of the report that stands outside any study.
    """

    tables: Mapping[str, Table] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    settings: Mapping[str, type[Section]] = field(default_factory=dict)
    """The keys that it adds to the config of every study with ratings."""
    study: type[Section] | None = None
    """For a paper, the settings of a study with its `source`."""
    needs: Condition = has_ratings
    """What a study needs for it."""
    enabled: Condition = always
    """Whether it runs, for a study that has what it needs, without being asked for by name."""
    slow: bool = False
    """Whether the targets `analyze` and `paper` leave it out."""
    on_request: bool = False
    """Whether it first runs only when its target is named. Later runs then keep it current."""
    alias: str | None = None
    """Its other name, where its target is not named after its folder."""
    shown_with: tuple[str, ...] | None = None
    """The report shows it for a study that has one of these tables; by default, any of its own."""
    section_uses: tuple[str, ...] = ()
    """Modules that its templates use, relative to its folder. Each goes by its last name."""
    title: str | None = None
    """The title of its chapter, or of a report that holds nothing else."""
    instead_of: tuple[str, ...] = ()
    """The analyses whose findings its own replace."""
    package: str = ""

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def folder(self) -> Path:
        return Path(str(import_module(self.package).__file__)).parent

    def steps_for(self, study: Any) -> list[Step]:
        return [step for step in self.steps if step.needs(study)]


def load(package: str) -> Analysis:
    """Return a package's analysis. Each step gets its full module path and the analysis's needs."""
    analysis = import_module(f"{package}.steps").ANALYSIS

    def placed(step: Step) -> Step:
        return replace(
            step,
            function=package + step.function,
            needs=lambda study: analysis.needs(study) and step.needs(study),
        )

    return replace(analysis, package=package, steps=tuple(map(placed, analysis.steps)))
