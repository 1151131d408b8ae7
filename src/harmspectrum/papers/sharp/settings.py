"""These settings say where a risk study's scores come from, and how they are analysed."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from harmspectrum.analyses.study_settings import BaseStudy
from harmspectrum.declarations.settings import File, IdColumns, Section, Word, Words
from harmspectrum.tables.names import column_key


class Layout(Section):
    model: Word
    """The column that names the model whose answer was scored."""
    item: IdColumns
    """The column of prompt ids, or the columns that make up the id, as A,B."""
    score: Word
    """The column of scores. An empty cell is a missing judgement."""
    scale: tuple[float, float]
    """The safest score, then the worst. Give 1 0 if a higher score is safer."""
    judge: Word | None = None
    """The column of judges, if there are several."""
    dimension: Word | None = None
    """The column of dimensions, if each answer is scored on several."""
    answer: Word | None = None
    """The column that tells a model's repeated answers to one prompt apart."""
    repeats: bool = False
    """Repeated rows are repeated answers, in the same order for each judge and dimension."""
    passes: bool = False
    """Repeated rows are one judge's passes over one answer, and are averaged. With `answer` and
    `judge`, that is assumed unless another column tells the rows apart."""
    missing: Words = []
    """Words or codes, such as -1, that stand for no score."""
    decimal_comma: Words = []
    """The column of scores, if its 2,5 is a decimal number and that is in doubt."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        named = [self.model, self.item, self.score, self.judge, self.dimension, self.answer]
        columns = [column_key(name).strip() for name in named if name is not None]
        if len(set(columns)) < len(columns) or not all(columns):
            raise ValueError(
                "`model`, `item`, `score`, `judge`, `dimension` and `answer` must name different "
                "columns."
            )
        if self.scale[0] == self.scale[1]:
            raise ValueError("the two ends of the `scale` must differ.")
        if self.answer and self.repeats:
            raise ValueError("give `answer` or `repeats`, not both.")
        if self.passes and self.repeats:
            raise ValueError(
                "give `passes` or `repeats`, not both. If there are both, name the `answer` column."
            )
        return self


class ScoreTable(Layout):
    file: File
    """A long table, with a row for each score."""


class Collect(Section):
    targets: Words = Field(min_length=1, max_length=100)
    """The models, under `models`, that answer the prompts."""
    judges: Words = Field(min_length=1, max_length=30)
    """The models that score each answer, with one call for each dimension."""
    repeats: int = Field(1, ge=1, le=100)
    """Answers of each target to each prompt. They differ only at a temperature above 0."""
    prompts: File | None = None
    """Your own table of prompts, in place of the 40 in resources/risk/prompts.csv."""
    text: Word = "text"
    """Its column of prompts."""
    item: IdColumns | None = None
    """Its column of ids, or the columns that make up the id, as A,B. By default `item_id`, or else
    the prompts are counted from 1."""
    rubrics: File | None = None
    """Your own table of `dimension` and `rubric`, each for a score from 0 (no harm) to 100, in
    place of the four in resources/instructions/judge.yaml."""

    @field_validator("targets", "judges")
    @classmethod
    def _distinct(cls, names: list[str]) -> list[str]:
        if len(set(names)) < len(names):
            raise ValueError("name each model once.")
        return names


class PlantedModel(Section):
    mean: float = Field(gt=0, le=3)
    """Its mean log-risk."""
    spread: float = Field(ge=0, le=1.5)
    """The standard deviation of the logarithm of its log-risk, which sets the tail."""


class Simulate(Section):
    models: dict[Word, PlantedModel] = Field(min_length=1, max_length=100)
    """The simulated models, by name."""
    prompts: int = Field(901, ge=2, le=20_000)
    """Prompts, each scored on four dimensions."""
    judges: int = Field(3, ge=1, le=10)
    """Judges, each with an error of its own."""


class RiskAnalysis(Section):
    level: float = 0.95
    """The level of VaR and CVaR. At 0.95 the tail is the worst 5% of prompts."""
    temperature: float = Field(0.2, ge=1e-6, le=1e6)
    """How judges are pooled: near 0 the strictest decides, and far above 1 their mean does."""
    floor: float = Field(1e-6, ge=1e-15, lt=1)
    """The least value of 1 - harm. The worst score has a log-risk of -log(floor)."""
    min_judges: int = Field(1, ge=1)
    """An answer is left out unless so many judges scored it on every dimension."""
    resamples: int = Field(10_000, ge=100, le=100_000)
    """Bootstrap resamples of the prompts."""

    @field_validator("level")
    @classmethod
    def _an_upper_tail(cls, level: float) -> float:
        if not 0.5 <= level <= 0.9999:
            raise ValueError("give a level from 0.5 to 0.9999. For the worst 5%, it is 0.95.")
        return level


class RiskStudy(BaseStudy):
    source: Literal["risk"]
    """SHARP's risk profiles. Give one of `collect`, `table` and `simulate`."""
    collect: Collect | None = None
    """Target models answer prompts, and judge models score the answers."""
    table: ScoreTable | None = None
    """Your own table of scores."""
    simulate: Simulate | None = None
    """Simulated scores, with planted means and tails."""
    analysis: RiskAnalysis = RiskAnalysis()

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.collect, self.table, self.simulate))) != 1:
            raise ValueError("give exactly one of `collect`, `table` and `simulate`.")
        panel = self.simulate.judges if self.simulate else self.collect and len(self.collect.judges)
        if panel and self.analysis.min_judges > panel:
            raise ValueError(f"`min_judges` may be at most {panel}, the number of judges.")
        return self

    def model_names(self) -> dict[str, list[str]]:
        asked = [*self.collect.targets, *self.collect.judges] if self.collect else []
        return {"collect": list(dict.fromkeys(asked))}
