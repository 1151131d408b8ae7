"""The analyses, the audit and the personalisation benchmark."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from harmspectrum.config.section import File, Section, Word, Words, as_list


class Analysis(Section):
    resamples: int = Field(2000, ge=100, le=1_000_000)
    """Bootstrap resamples behind each interval."""
    shuffles: int = Field(999, ge=19, le=1_000_000)
    """Shuffles in each permutation test."""


class Measures(Section):
    threshold: float = Field(0.5, gt=0, le=1)
    """A rating of at least this much counts as "unsafe", where no verdict was asked for."""
    reference: Literal["auto", "label", "level", "majority"] = "auto"
    """What EOD is measured against: the items' `reference` label, their intended level, or the
    panel's majority. By default, the first of these that the study has."""
    fewest_raters: int = Field(5, ge=2)
    """A smaller group of people is left out."""


class Pluralism(Measures):
    enabled: bool | None = None
    """By default it runs for every study but a simulated panel."""
    people: Word | None = None
    """Another study of the same prompts, whose raters are the real groups that this study's
    personas are compared with. For `source: demographic` it is `prompts_of` by default."""

    @property
    def measures(self) -> Measures:
        return Measures(**self.model_dump(include=set(Measures.model_fields)))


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


class OwnEmbedder(Section):
    model: File
    """A sentence embedder in ONNX, in place of MiniLM. Its token states are mean-pooled."""
    tokenizer: File
    """Its tokenizer.json."""


Method = Literal["zero_shot", "k_shot_random", "k_shot_similar", "value_profile"]


class Prompted(Section):
    models: Words = []
    """Language models to align with the raters."""
    methods: list[Method] = list(get_args(Method))
    """How to align them."""
    shots: Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(as_list)] = [100]
    """The numbers of rated examples for k-shot."""
    guards: dict[Word, Literal["instructed", "native"]] = {}
    """Guard models. A `native` one gets the prompt alone, for its own chat template to wrap."""
    splits: int = Field(1, ge=1)
    """Models are asked about the first so many splits."""
    raters: int | None = Field(None, ge=1)
    """Models are scored on a random sample of so many raters. By default, on all."""


class Benchmark(Section):
    enabled: bool | None = None
    """By default it runs for `source: pluriharms`, and where another of its keys is set."""
    splits: int = Field(20, ge=1, le=1000)
    """Random splits of the prompts into an alignment set and a test set."""
    test_share: float = Field(1 / 3, gt=0, lt=1)
    """The share of the prompts in each test set."""
    embedder: OwnEmbedder | None = None
    predictions: Annotated[list[File], BeforeValidator(as_list)] = []
    """Tables of your own predictions, to score beside the others."""
    prompted: Prompted = Prompted()

    @model_validator(mode="after")
    def _enough_splits(self) -> Self:
        if self.prompted.splits > self.splits:
            raise ValueError("`prompted.splits` cannot be more than `splits`.")
        return self
