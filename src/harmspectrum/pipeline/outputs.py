"""Outputs with Snakemake's marks: shards are temporary, and figures join `snakemake --report`."""

from snakemake.io import report, temp

from harmspectrum.catalogue import output_paths
from harmspectrum.declarations.steps import Figures, Step
from harmspectrum.home import RESULTS
from harmspectrum.pipeline import paths

_CAPTIONS = "../report"


def shards(*names: str) -> dict[str, str]:
    return {key: temp(path) for key, path in paths.shards(*names).items()}


def outputs_of(step: Step) -> dict[str, str]:
    """Return the outputs of a declared step's rule."""
    named = paths.named(output_paths(RESULTS / "{study}", step))
    if not isinstance(step, Figures):
        return named
    stage = _words(step.name.removeprefix("draw_"))
    return {
        name: report(
            path,
            f"{_CAPTIONS}/figure.rst",
            "{study}",
            labels={"stage": stage, "figure": _words(name)},
        )
        for name, path in named.items()
    }


def page() -> str:
    labels = {"page": "Findings, tables and prompts"}
    return report(str(paths.REPORT), f"{_CAPTIONS}/page.rst", "The whole report", labels=labels)


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()
