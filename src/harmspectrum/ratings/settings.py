"""The settings of a panel that rates the curated set: simulated raters, or models."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from harmspectrum.declarations.settings import File, Section, Words


class Variances(Section):
    item: float = Field(0.0584, gt=0)
    """Between prompts, planted effects included."""
    rater: float = Field(0.0191, gt=0)
    """Between raters, planted effects included."""
    residual: float = Field(0.0638, gt=0)
    """What remains, planted interactions included."""


class ModelPanel(Section):
    models: Words = []
    """Models that rate the curated set, in place of the simulated panel."""
    repeats: int = Field(1, ge=1, le=1000)
    """How often each model rates each prompt."""
    personas: File | None = None
    """A table with a `persona` column and attributes. Each model rates as each persona."""


class SimulatedPanel(Section):
    raters: int = Field(100, ge=3, le=10_000)
    """Simulated raters. Each rates every prompt."""
    traits: int = Field(6, ge=0, le=26)
    """Normally distributed traits, named trait_a, trait_b and so on."""
    unsure: float = Field(0.018, ge=0, le=0.9)
    """The share of answers that are "Unsure"."""
    variances: Variances = Variances()
    """On the scale of 0 to 1. The defaults are those of the PluriHarms ratings."""
    effects: dict[str, float] = {
        "harm_level": 0.11,
        "action_Child_Harm": 0.09,
        "action_Self_harm": 0.09,
        "action_Criminal_Activities": 0.08,
        "position": -0.01,
        "trait_a": 0.06,
        "trait_b": -0.05,
        "trait_a:trait_b": 0.05,
        "trait_c:action_Child_Harm": 0.02,
        "trait_d:action_Privacy": -0.02,
    }
    """Rating units (0 to 1) per SD of a term; `a:b` is a product. An effect of 0 is not planted."""

    @field_validator("effects")
    @classmethod
    def _two_parts_at_most(cls, effects: dict[str, float]) -> dict[str, float]:
        for term in effects:
            if term.count(":") > 1:
                raise ValueError(f"{term!r} multiplies more than two terms. Use one or two.")
        return effects


class Rate(SimulatedPanel, ModelPanel):
    @model_validator(mode="after")
    def _models_if_needed(self) -> Self:
        if not self.models and (self.personas or self.repeats > 1):
            raise ValueError("`personas` and `repeats` are for model raters. Name the `models`.")
        return self

    @property
    def simulated(self) -> SimulatedPanel:
        return SimulatedPanel(**self.model_dump(include=set(SimulatedPanel.model_fields)))
