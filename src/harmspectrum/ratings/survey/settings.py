"""Collecting ratings from people, and turning their answers into a study."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from harmspectrum.declarations.settings import File, Section


def _quoted(code: Any) -> Any:
    if not isinstance(code, str):
        raise ValueError("put the code in quotes. YAML may have changed its digits.")
    return code


Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9]{1,64}$"), BeforeValidator(_quoted)]


class SurveyDesign(Section):
    ratings_per_item: int | None = Field(None, ge=1)
    """How many people rate each prompt. By default, everyone rates everything."""
    items_per_person: int = Field(50, ge=1)
    """With `ratings_per_item`: the most prompts that one person rates."""
    checks: int = Field(2, ge=0, le=20)
    """Attention checks for each person."""
    repeats: int = Field(3, ge=0, le=100)
    """Prompts that each person sees a second time."""
    release_after_minutes: float = Field(60, gt=0)
    """After so long without an answer, a person's prompts are offered to others."""


class Prolific(Section):
    completed: Code | None = None
    """The completion code. With it, the survey admits only people who come from Prolific."""
    no_consent: Code | None = None
    """The code for people who do not consent, or who withdraw."""
    failed_checks: Code | None = None
    """The code for people who fail more attention checks than `screening.failed_checks`."""
    demographics: File | None = None
    """Prolific's demographic export, whose columns become traits."""


class Screening(Section):
    failed_checks: int | None = Field(1, ge=0)
    """The most attention checks that a person may fail. For each rule, null turns it off."""
    median_seconds: float | None = Field(1.0, ge=0)
    """The least median time for an answer."""
    same_answer: float | None = Field(0.9, gt=0, le=1)
    """The largest share of a person's ratings that may be one value."""
    repeat_gap: float | None = Field(40, ge=0, le=100)
    """The largest mean gap, in points of 100, between a person's two ratings of a prompt."""
    unfinished: bool = True
    """Leave out people who did not finish."""


class Factors(Section):
    count: int = Field(0, ge=0, le=20)
    """Fit so many factors to the subscales. With 0 and no loadings, each subscale is a trait."""
    loadings: File | None = None
    """Given loadings, with a row for each subscale and a column for each factor."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.count and self.loadings:
            raise ValueError("give either `count` or `loadings`.")
        return self


class Survey(Section):
    platform: Literal["harmspectrum", "qualtrics", "label_studio"] = "harmspectrum"
    """Where the answers are collected."""
    answers: Path | None = None
    """Our database (by default surveys/<study>.sqlite), or the other platform's export."""
    consent: File | None = None
    """Your consent text, in place of resources/survey/consent.txt."""
    questionnaire: File | None = None
    """Your questions, in place of resources/survey/questionnaire.yaml."""
    design: SurveyDesign = SurveyDesign()
    prolific: Prolific = Prolific()
    screening: Screening = Screening()
    factors: Factors = Factors()
