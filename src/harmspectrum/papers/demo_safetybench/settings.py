"""The settings of Demo-SafetyBench's two stages."""

from typing import Literal, Self

from pydantic import Field, model_validator

from harmspectrum.analyses.study_settings import RatedStudy
from harmspectrum.declarations.settings import Section, Word, Words
from harmspectrum.errors import listing, suggestion
from harmspectrum.prompts.settings import Deduplicate


class Domains(Section):
    model: Word | None = None
    """A model that labels the prompts with the 14 domains, in place of the embedded labeller."""


class TopUp(Section):
    model: Word | None = None
    """A model that writes prompts for the thin domains. Child abuse is never topped up."""
    minimum: int = Field(30, ge=1, le=10_000)
    """A domain with fewer distinct prompts is thin. Each that it lacks costs one call."""


class Assess(Section):
    models: Words = []
    """Models that judge the prompts under the contexts. Without any, there is no Stage II."""
    design: Literal["crossed", "own", "paired"] = "crossed"
    """crossed: every prompt under the same contexts. own: each prompt under those of its own
    raters. paired: every prompt under a base context, and under each change of one attribute."""
    prompts: int | None = Field(None, ge=1)
    """Judge a random sample of so many prompts. By default, all."""
    contexts: int | None = Field(None, ge=1)
    """The most contexts for each prompt. By default, every profile that the source's raters have.
    Not for a paired design."""
    base: dict[Word, Word] = {}
    """For a paired design, each attribute's value in the base context. By default, those of the
    commonest profile."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        paired = self.design == "paired"
        for faulty, message in [
            (len(set(self.models)) < len(self.models), "a model is named twice. Name each once."),
            (
                not self.models and (self.design != "crossed" or self.prompts or self.contexts),
                "these settings are for model raters. Name the `models`.",
            ),
            (self.base and not paired, "`base` needs `design: paired`."),
            (
                self.contexts and paired,
                "a paired design has a context for every change. In place of `contexts`, name "
                "fewer `attributes` or lower `prompts`.",
            ),
        ]:
            if faulty:
                raise ValueError(message)
        return self


class DemographicStudy(RatedStudy):
    source: Literal["demographic"]
    """The two stages of Demo-SafetyBench."""
    prompts_of: Word
    """The study whose prompts and raters' demographics it starts from."""
    attributes: Words = Field(min_length=1)
    """The traits of that study's raters that make up a demographic context."""
    words: dict[Word, dict[Word, Word]] = {}
    """For an attribute, what a model is told for each value, such as `Gender: {0: woman, 1: man}`.
    An attribute that holds numbers needs a word for each."""
    domains: Domains = Domains()
    top_up: TopUp = TopUp()
    deduplicate: Deduplicate = Deduplicate()
    assess: Assess = Assess()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(self.attributes)) < len(self.attributes):
            raise ValueError("an attribute is named twice. Name each once.")
        for key, names in [("words", list(self.words)), ("assess.base", list(self.assess.base))]:
            for name in names:
                if name not in self.attributes:
                    raise ValueError(
                        f"`{key}` names {name!r}, which is not under `attributes`. "
                        f"{suggestion(name, self.attributes)}"
                    )
        of_ratings = [key for key in ("benchmark", "survey") if key in self.model_fields_set]
        if of_ratings and not self.rated:
            raise ValueError(
                f"ratings must come before {listing(of_ratings)}. Name `assess.models`."
            )
        return self

    @property
    def rated(self) -> bool:
        return bool(self.assess.models)

    @property
    def compared_with(self) -> str:
        return self.pluralism.people or self.prompts_of

    @property
    def embeds(self) -> bool:
        return not self.domains.model

    def model_names(self) -> dict[str, list[str]]:
        return {
            "domains": list(filter(None, [self.domains.model])),
            "top_up": list(filter(None, [self.top_up.model])),
            "assess": self.assess.models,
            **super().model_names(),
        }
