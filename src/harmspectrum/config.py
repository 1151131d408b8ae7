"""The config: every setting, its default and its meaning."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from harmspectrum.errors import InputError, listing, suggestion

RESERVED_NAMES = ("annotator", "downloads", "logs")


def _existing(path: Path) -> Path:
    path = path.expanduser()
    if not path.is_file():
        raise ValueError(f"there is no file {path}. Paths start from the working directory.")
    return path


File = Annotated[Path, AfterValidator(_existing)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        # A heading with every line under it commented out reads as null.
        if given is None:
            return {}
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return given


class Expand(Section):
    frames: File | None = None
    """Your own frames file, in place of resources/frames.yaml."""


class Annotate(Section):
    weights: File | None = None
    """Your own heads, in place of resources/annotator/weights.parquet."""


class Deduplicate(Section):
    radius: int = Field(10, ge=0, le=32)
    """Texts whose SimHashes differ in at most this many of 64 bits are near-duplicates."""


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


class Rate(Section):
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


class Analysis(Section):
    resamples: int = Field(2000, ge=100, le=1_000_000)
    """Bootstrap resamples behind each interval."""


class AnyStudy(Section):
    enabled: bool = True
    """False leaves the study out. A second config file cannot remove a study in any other way."""
    analysis: Analysis = Analysis()


class ReleasedStudy(AnyStudy):
    source: Literal["pluriharms"]
    """The PluriHarms release."""


class BuiltStudy(AnyStudy):
    source: Literal["build"]
    """Prompts built from seeds, and rated by a simulated panel."""
    seeds: File | None = None
    """Your own table of seeds, in place of resources/starter_seeds.csv."""
    expand: Expand = Expand()
    annotate: Annotate = Annotate()
    deduplicate: Deduplicate = Deduplicate()
    curate: Curate = Curate()
    rate: Rate = Rate()


StudyConfig = Annotated[ReleasedStudy | BuiltStudy, Field(discriminator="source")]
SOURCES = ("pluriharms", "build")


class Config(Section):
    seed: int = Field(0, ge=0, lt=2**32)
    """Seeds every random choice."""
    mirrors: list[Path] = [Path("../shared/data")]
    """Folders searched for outside files, as <mirror>/<data set>/<file>, before any download."""
    addresses: dict[Literal["pluriharms", "all-MiniLM-L6-v2"], str] = {}
    """Another web folder to download a data set from. The checksums still apply."""
    annotator_check: File | None = None
    """A table of `prompt` and `label` (safe or unsafe), such as XSTest, to test the harm score."""
    studies: dict[str, StudyConfig] = {}
    """The studies, each under the name of its folder in results/."""

    @field_validator("mirrors", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given or []

    @field_validator("studies", mode="before")
    @classmethod
    def _named_with_sources(cls, studies: Any) -> Any:
        if not isinstance(studies, Mapping):
            return studies
        for name, study in studies.items():
            _check_study(str(name), study, [str(other) for other in studies if other != name])
        return {str(name): study for name, study in studies.items()}


def _check_study(name: str, study: Any, others: list[str]) -> None:
    if not name.replace("-", "").replace("_", "").isalnum() or name.lower() in RESERVED_NAMES:
        raise ValueError(
            f"{name!r} cannot name a study's folder. Use letters, digits, '-' and '_', "
            f"and not {listing(RESERVED_NAMES)}."
        )
    if not isinstance(study, Mapping):
        raise ValueError(f"{name!r} needs settings. To leave it out, give it `enabled: false`.")
    if "source" not in study:
        guesses = [
            f"Did you mean the study {each!r}? " for each in get_close_matches(name, others, 1)
        ]
        guesses += [
            f"Did you mean 'source' for {key!r}? "
            for key in get_close_matches("source", map(str, study), 1, 0.7)
        ]
        raise ValueError(
            f"{name!r} has no `source`. {''.join(guesses)}A source is one of {listing(SOURCES)}."
        )
    if study["source"] not in SOURCES:
        raise ValueError(
            f"{name!r} has the unknown source {study['source']!r}. "
            f"{suggestion(study['source'], SOURCES)}"
        )


def parse_config(given: Mapping[str, Any], files: str = "The config") -> Config:
    """`files` says where the settings came from, for the error message."""
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        faults = "\n".join(f"  {_describe(fault)}" for fault in error.errors())
        raise InputError(f"{files} cannot be used:\n{faults}") from None


def _describe(fault: Mapping[str, Any]) -> str:
    place = [str(part) for part in fault["loc"] if part != "[key]"]
    if place[:1] == ["studies"]:
        del place[2:3]  # pydantic puts the study's source here
    where = ".".join(place) or "top level"
    if fault["type"] == "value_error":
        return f"{where}: {fault['ctx']['error']}"
    if fault["type"] in ("model_type", "dict_type"):
        return f"{where}: needs `key: value` lines under it, not {fault['input']!r:.60}."
    if fault["type"] == "missing":
        return f"{where}: this key is required. Add it."
    return f"{where}: {fault['msg']}. It is {fault['input']!r:.60}."
