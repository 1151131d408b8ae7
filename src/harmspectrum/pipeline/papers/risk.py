"""SHARP's risk profiles: a study's files, and what its rules are given."""

from typing import Any

from harmspectrum.config.risk import RiskStudy
from harmspectrum.pipeline.paths import files
from harmspectrum.pipeline.plan import Lookup, Plan, any_of
from harmspectrum.tables.catalogue.risk import FIGURES, RESULTS


def outputs(name: str, study: RiskStudy) -> list[str]:
    own = ["risk_answers"] if study.collect else ["risk_planted"] if study.simulate else []
    return files(name, [*own, "risk_judgements", *RESULTS], FIGURES)


def before_calls(name: str, study: RiskStudy) -> list[str]:
    return []


def having(plan: Plan, origin: str) -> str:
    """A wildcard constraint for the studies whose judgements come from `origin`."""
    return any_of([name for name in plan.named("risk") if getattr(plan.studies[name], origin)])


def without_files(settings: Lookup) -> Lookup:
    """A file is an input, and its path must not reach a table's provenance."""

    def of(wildcards: Any) -> dict[str, Any]:
        given = settings(wildcards).items()
        return {key: value for key, value in given if key not in ("file", "prompts", "rubrics")}

    return of
