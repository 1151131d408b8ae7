"""The stages that build a prompt set and have it rated."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from harmspectrum.config.section import File, Section, Word, Words


class Expand(Section):
    model: Word | None = None
    """A model that rewrites each seed, in place of the frames. Seeds may then be whole prompts."""
    frames: File | None = None
    """Your own frames file, in place of resources/frames.yaml."""


class Annotate(Section):
    model: Word | None = None
    """A model that writes harm trees and values, in place of the embedded annotator."""
    weights: File | None = None
    """Your own heads, in place of resources/annotator/weights.parquet."""


class Deduplicate(Section):
    radius: int = Field(10, ge=0, le=32)
    """Texts whose SimHashes differ in at most this many of 64 bits are near-duplicates. In a built
    study, one is dropped only if their words agree too."""


class Curate(Section):
    size: int = Field(150, ge=3, le=10_000)
    """Prompts in the curated set."""
    level_shares: list[Annotated[float, Field(ge=0)]] = Field(
        [1, 2, 5, 10, 20, 24, 20, 10, 5, 2, 1], min_length=11, max_length=11
    )
    """The relative number of prompts at each level, from 0.0 to 1.0."""
    max_per_seed: int = Field(2, ge=1)
    """The most variants of one seed."""
    generations: int = Field(10_000, ge=0, le=10_000_000)
    """Generations of the genetic algorithm."""
    population: int = Field(8, ge=2, le=10_000)
    """Sets in each generation."""
    random_draws: int = Field(10_000, ge=1, le=10_000_000)
    """Random sets drawn for the baseline."""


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
