"""What a job asks of a cluster: megabytes and minutes. Each retry asks for more."""

from typing import Any

from harmspectrum.declarations.steps import Step


def _needs(mem_mb: int, minutes: int) -> dict[str, Any]:
    return {
        "mem_mb": lambda wildcards, attempt: mem_mb * attempt,
        "runtime": lambda wildcards, attempt: minutes * attempt,
    }


LIGHT = _needs(2000, 20)
HEAVY = _needs(4000, 240)
# profiles/default allows one model job at a time, so that `concurrency` holds for the whole run.
ASKING = _needs(4000, 720) | {"model_jobs": 1}


def needs_of(step: Step) -> dict[str, Any]:
    return ASKING if step.asks else HEAVY if step.heavy else LIGHT
