"""The settings of the personalisation benchmark."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from harmspectrum.declarations.settings import File, Section, Word, Words, as_list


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
