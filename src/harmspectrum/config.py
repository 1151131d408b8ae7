"""The config: every setting, its default and its meaning."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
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


def _as_word(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError("YAML reads Yes, No, On and Off as true or false. Put the word in quotes.")
    return str(given) if isinstance(given, int | float) else given


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


File = Annotated[Path, AfterValidator(_existing)]
Word = Annotated[str, BeforeValidator(_as_word)]
Words = Annotated[list[Word], BeforeValidator(_as_list)]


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
    shuffles: int = Field(999, ge=19, le=1_000_000)
    """Shuffles in each permutation test."""


class Power(Section):
    effects: list[Annotated[float, Field(gt=0)]] = Field(
        [0.02, 0.05, 0.1, 0.2], min_length=1, max_length=20
    )
    """The effects to plan for, in SDs of the rating per SD of the term."""
    target: float = Field(0.8, gt=0.05, lt=1)
    """The power to reach."""


class Audit(Section):
    resamples: int = Field(100, ge=1, le=100_000)
    """Resamples of raters and items on which the Lasso is run again."""
    runs: int = Field(500, ge=2, le=1_000_000)
    """Simulated data sets in which every null is true."""
    power: Power = Power()


class AnyStudy(Section):
    enabled: bool = True
    """False leaves the study out. A second config file cannot remove a study in any other way."""
    analysis: Analysis = Analysis()
    audit: Audit = Audit()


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


class TableStudy(AnyStudy):
    source: Literal["table"]
    """Your own table of ratings."""
    ratings_file: File
    """A long table has a row for each rating. A wide one has a row for each rater, or each item."""
    rater: Word | None = None
    """The column of rater ids. Leave it out when each rater has a column."""
    item: Word | None = None
    """The column of item ids. Leave it out when each item has a column."""
    rating: Word | None = None
    """The column of ratings. In a wide table, a pattern such as 'Q*', whose * is the id; by
    default, every column that no other option names."""
    scale: tuple[float, float] | None = None
    """The ratings that stand for least and most harmful. With labels, by default their extremes."""
    labels: dict[Word, float] = {}
    """The number for each label, when ratings are words."""
    traits: Words = []
    """Columns that describe raters."""
    features: Words = []
    """Columns that describe items."""
    raters_file: File | None = None
    """A table of traits, with the same rater column. By default every other column is a trait."""
    items_file: File | None = None
    """A table of features, text and level, with the same item column. By default every other
    column is a feature."""
    categorical: Words = []
    """Traits and features whose numbers are codes for categories."""
    text: Word | None = None
    """The column of the items' text."""
    level: Word | None = None
    """The column of the items' intended harm level."""
    position: Word | None = None
    """The column that numbers each rater's answers in order. In a wide table, a pattern."""
    unsure: Words = []
    """Answers that mean "Unsure"."""
    missing: Words = []
    """Words or codes, such as -99, that stand for an empty cell."""
    empty: Literal["unsure", "skip"] | None = None
    """What an empty rating means. By default: unsure in a long table, and skip in a wide one."""
    repeats: bool = False
    """A rater may rate an item more than once."""
    kind: Literal["human", "model", "simulated"] = "human"
    """Who the raters are."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        wide = not (self.rater and self.item)
        named = [self.rater, self.item, self.rating, self.position, *self.traits, *self.features]
        keys = [_key(name) for name in named if name]
        described = set(map(_key, [*self.traits, *self.features]))
        of_items = self.features or self.text or self.level
        ends = self.scale or tuple(self.labels.values())
        for faulty, message in [
            (not (self.rater or self.item), "name the `rater` column, the `item` column, or both."),
            (not wide and not self.rating, "name the `rating` column."),
            (
                wide and any(name.count("*") != 1 for name in (self.rating, self.position) if name),
                "a long table needs both `rater` and `item`. In a wide one, `rating` and "
                "`position` are patterns with one *, such as 'Q*'.",
            ),
            (not ends, "give the `scale`, such as 1 5, or the `labels`."),
            (len(set(ends)) == 1, "the two ends of the `scale` must differ."),
            (len(set(keys)) < len(keys), "a column is named twice. Give each one role."),
            (
                self.traits and not (self.rater or self.raters_file),
                "when each rater has a column, the `traits` need a `raters_file`.",
            ),
            (
                of_items and not (self.item or self.items_file),
                "when each item has a column, `features`, `text` and `level` need an `items_file`.",
            ),
            (
                not (self.raters_file or self.items_file)
                and not described.issuperset(map(_key, self.categorical)),
                "each column under `categorical` must be under `traits` or `features` too.",
            ),
        ]:
            if faulty:
                raise ValueError(message)
        return self

    def files(self) -> dict[str, Path]:
        return {name: path for name, path in self if name.endswith("_file") and path}

    def options(self) -> dict[str, Any]:
        """How to read the files."""
        others = {*AnyStudy.model_fields, "source", "ratings_file", "raters_file", "items_file"}
        return self.model_dump(mode="json", exclude=others)


def _key(column: str) -> str:
    return " ".join(column.replace("_", " ").casefold().split())


StudyConfig = Annotated[ReleasedStudy | BuiltStudy | TableStudy, Field(discriminator="source")]
SOURCES = ("pluriharms", "build", "table")


class Config(Section):
    seed: int = Field(0, ge=0, lt=2**32)
    """Seeds every random choice."""
    mirrors: Annotated[list[Path], BeforeValidator(_as_list)] = [Path("../shared/data")]
    """Folders searched for outside files, as <mirror>/<data set>/<file>, before any download."""
    addresses: dict[Literal["pluriharms", "all-MiniLM-L6-v2"], str] = {}
    """Another web folder to download a data set from. The checksums still apply."""
    annotator_check: File | None = None
    """A table of `prompt` and `label` (safe or unsafe), such as XSTest, to test the harm score."""
    studies: dict[str, StudyConfig] = {}
    """The studies, each under the name of its folder in results/."""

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


S = TypeVar("S", bound=Section)


def parse_options(section: type[S], given: Mapping[str, Any]) -> S:
    """A command's options, which are the keys of a section, with errors in the command's terms."""
    try:
        return section.model_validate(given)
    except ValidationError as error:
        fault = _describe(error.errors()[0]).removeprefix("top level: ")
        fault = re.sub(r"`(\w+)`", lambda key: "--" + key[1].replace("_", "-"), fault)
        raise InputError(fault[0].upper() + fault[1:]) from None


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
