"""The PKU-SafeRLHF evaluation."""

from typing import Any

from harmspectrum.config.moderation import ModerationStudy
from harmspectrum.pipeline.paths import files, tables
from harmspectrum.pipeline.plan import Lookup, Plan

SCORES = (
    "moderation_scores",
    "category_scores",
    "category_correlations",
    "severity_confusion",
    "position_bias",
)


def outputs(name: str, study: ModerationStudy) -> list[str]:
    replies = ["moderator_replies"] if study.models else []
    return files(name, ["pair_labels", *replies, *SCORES], ["moderation"])


def before_calls(name: str, study: ModerationStudy) -> list[str]:
    return files(name, ["pairs"]) if study.models else []


def release(plan: Plan) -> Lookup:
    return lambda wildcards: _numbered("file", plan.studies[wildcards.study].files)


def predictions(plan: Plan) -> Lookup:
    """Everything that is scored."""

    def of(wildcards: Any) -> dict[str, str]:
        study = plan.studies[wildcards.study]
        names = ["embedded_labels"] if study.embedded else []
        names += ["moderator_labels", "moderator_replies"] if study.models else []
        return tables(*names, study=wildcards.study) | _numbered("own", study.predictions)

    return of


def _numbered(prefix: str, paths: list[Any]) -> dict[str, str]:
    return {f"{prefix}_{number}": str(path) for number, path in enumerate(paths, 1)}
