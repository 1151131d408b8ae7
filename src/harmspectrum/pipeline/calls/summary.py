"""The count of the calls of a whole run."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum import catalogue
from harmspectrum.declarations.steps import Analysis
from harmspectrum.home import RESULTS
from harmspectrum.models.counting import CallCounter, Line
from harmspectrum.pipeline.calls.building import count_building
from harmspectrum.pipeline.engine import call
from harmspectrum.pipeline.job import Job
from harmspectrum.pipeline.spending import Chats
from harmspectrum.pipeline.wiring import inputs_in_results


def summary(chats: Chats) -> str:
    rows, total, exact = [], 0, True
    for name, study in chats.config.studies.items():
        for stage, model, count in _count_study(name, study, chats) if study.enabled else ():
            if isinstance(count, CallCounter):
                total += len(count.needed)
                sizes = (len(count.stored), len(count.needed), count.characters // 4)
                cells = [f"{size:,}" for size in sizes]
            else:
                total, exact = total + (count or 0), False
                cells = ["", "once rated" if count is None else f"at most {count:,}", ""]
            rows.append([name, stage, model, *cells])
    if not rows:
        return "No study names a model, so a run makes no call."
    table = pd.DataFrame(
        rows, columns=["study", "stage", "model", "stored", "to make", "input tokens, roughly"]
    )
    cap = chats.config.max_calls
    return (
        f"{table.to_string(index=False)}\n\nCalls to make: {'' if exact else 'at most '}{total:,}. "
        + ("Cap a run with --config max_calls=N." if cap is None else f"A run stops at {cap:,}.")
    )


def _count_study(name: str, study: Any, chats: Chats) -> Iterator[Line]:
    if study.source == "build":
        yield from count_building(RESULTS / name, study, chats)
    for analysis in catalogue.PARTS:
        if any(step.models_of(study) for step in analysis.steps_for(study)):
            yield from _count_analysis(analysis, name, study, chats)


def _count_analysis(analysis: Analysis, name: str, study: Any, chats: Chats) -> Iterator[Line]:
    """Run the step that asks models, with counters in their place.

    An analysis whose later calls depend on earlier replies has a calls.py, which bounds them.
    """
    step = next(step for step in analysis.steps_for(study) if step.asks)
    inputs = inputs_in_results(step, name, study)
    job, models = Job(inputs, {}, {}, code=""), dict.fromkeys(step.models_of(study))
    if not all(map(Path.exists, inputs.values())):
        yield from ((analysis.name, model, None) for model in models)
    elif (analysis.folder / "calls.py").exists():
        counting = f"{analysis.package}.calls:count"
        yield from call(
            counting,
            step,
            job,
            study,
            chats.config,
            counter_of=lambda model: CallCounter(chats[model]),
        )
    else:
        counter_of = cache(lambda model: CallCounter(chats[model]))
        call(step.function, step, job, study, chats.config, ask_of=lambda m: counter_of(m).ask)
        yield from ((analysis.name, model, counter_of(model)) for model in models)
