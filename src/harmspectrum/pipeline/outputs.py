"""Outputs with Snakemake's marks: shards are temporary, and figures join `snakemake --report`."""

from snakemake.io import report, temp

from harmspectrum.pipeline import paths

_CAPTIONS = "../report"


def shards(*names: str) -> dict[str, str]:
    return {key: temp(path) for key, path in paths.shards(*names).items()}


def figures(module: str, study: str = "{study}") -> dict[str, str]:
    return {
        name: report(
            path,
            caption=f"{_CAPTIONS}/figure.rst",
            category=study,
            labels={"stage": _words(module), "figure": _words(name)},
        )
        for name, path in paths.figures(module, study).items()
    }


def page() -> str:
    labels = {"page": "Findings, tables and prompts"}
    return report(str(paths.REPORT), f"{_CAPTIONS}/page.rst", "The whole report", labels=labels)


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize()
