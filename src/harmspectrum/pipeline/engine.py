"""Running one declared step. Snakemake, the commands and Python all come through here."""

import inspect
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import pandas as pd

from harmspectrum.config.root import Config
from harmspectrum.declarations.steps import Figures, Step
from harmspectrum.pipeline.job import Job
from harmspectrum.pipeline.spending import Chats
from harmspectrum.pipeline.wiring import setting_values
from harmspectrum.report.labels import Labels
from harmspectrum.stats.threads import one_thread
from harmspectrum.tables.memory import store

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def run_step(step: Step, job: Job, study: Any, config: Config) -> None:
    """Write the job's outputs. `study` holds the settings of the study that it is for."""
    if isinstance(step, Figures):
        # Imported here, since only the steps that draw need wait for matplotlib.
        from harmspectrum.report.drawing import as_png

        for name, path in job.outputs.items():
            store(path, as_png(draw_figure(step, name, job)))
        return
    made = call(step.function, step, job, study, config)
    job.simulated = job.simulated or step.simulates
    job.write(**({step.writes[0]: made} if isinstance(made, pd.DataFrame) else made))


def call(function: str, step: Step, job: Job, study: Any, config: Config, **others: Any) -> Any:
    """Call a function with what `step` offers it. `others` are offered too, and come first."""
    files = {name: job.inputs[name] for name in step.files_of(study)}
    values = {
        **files,
        **setting_values(step.settings, study, config),
        "files": files,
        "settings": study,
        "workers": job.threads,
        "ask_of": lambda model: Chats(config)[model].ask,
        **others,
    }
    borrowed = {
        role: partial(job.read_study, f"{role}_")
        for role, other in step.other_studies(study).items()
        if other
    }
    target = resolve_name(function)
    # With more threads, the last digits of a result would depend on the machine and the route.
    with one_thread():
        return _call_by_name(target, values, _readers(step, job) | borrowed)


def draw_figure(step: Step, name: str, job: Job) -> "Figure":
    from harmspectrum.report.drawing import drawing

    def labels() -> Labels:
        codebook = job.read("codebook") if "codebook" in job.inputs else None
        return Labels.read(job.inputs.get("taxonomy")).with_codebook(codebook)

    target, readers = resolve_name(f"{step.function}:{name}"), _readers(step, job)
    return drawing(lambda: _call_by_name(target, {}, readers | {"labels": labels}), job.simulated)


def _readers(step: Step, job: Job) -> dict[str, Callable[[], Any]]:
    tables = (name for name in (*step.reads, *step.reads_if_made) if name in job.inputs)
    each = {name: partial(job.read, name) for name in tables}
    return each | {"study": job.read_study, "tables": lambda: {name: each[name]() for name in each}}


def _call_by_name(
    function: Callable[..., Any], values: dict[str, Any], readers: dict[str, Callable[[], Any]]
) -> Any:
    """Fill each parameter from the values, or else from the readers. The rest keep defaults."""
    names = inspect.signature(function).parameters
    read = {name: readers[name]() for name in names if name in readers and name not in values}
    return function(**{name: values[name] for name in names if name in values}, **read)
