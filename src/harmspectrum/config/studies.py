"""The kinds of study."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from harmspectrum.config.building import Annotate, Curate, Deduplicate, Expand, Rate
from harmspectrum.config.demographic import DemographicStudy
from harmspectrum.config.moderation import ModerationStudy
from harmspectrum.config.risk import RiskStudy
from harmspectrum.config.section import File, IdColumns, Word, Words
from harmspectrum.config.study import RatedStudy
from harmspectrum.tables.names import column_key


class ReleasedStudy(RatedStudy):
    source: Literal["pluriharms"]
    """The PluriHarms release."""

    @property
    def benchmarked(self) -> bool:
        return self.benchmark.enabled is not False


class BuiltStudy(RatedStudy):
    source: Literal["build"]
    """Prompts built from seeds, and rated by a simulated panel or by models."""
    seeds: File | None = None
    """Your own table of seeds, in place of resources/starter_seeds.csv."""
    shards: int = Field(1, ge=1, le=1000)
    """Jobs among which expansion, annotation and model rating are each divided. The tables are the
    same for any number."""
    expand: Expand = Expand()
    annotate: Annotate = Annotate()
    deduplicate: Deduplicate = Deduplicate()
    curate: Curate = Curate()
    rate: Rate = Rate()

    @property
    def embeds(self) -> bool:
        return not self.annotate.model

    def model_names(self) -> dict[str, list[str]]:
        return {
            "expand": list(filter(None, [self.expand.model])),
            "annotate": list(filter(None, [self.annotate.model])),
            "rate": self.rate.models,
            **super().model_names(),
        }


class TableStudy(RatedStudy):
    source: Literal["table"]
    """Your own table of ratings."""
    ratings_file: File
    """A long table has a row for each rating. A wide one has a row for each rater, or each item."""
    rater: Word | None = None
    """The column of rater ids. Leave it out when each rater has a column."""
    item: IdColumns | None = None
    """The column of item ids, or the columns that make up the id, as A,B. Leave it out when each
    item has a column."""
    rating: Word | None = None
    """The column of ratings. In a wide table, a pattern such as 'Q*', whose * is the id; by
    default, every column that no other option names."""
    scale: tuple[float, float] | None = None
    """The ratings that stand for least and most harmful. With labels, by default their extremes."""
    labels: dict[Word, float] = {}
    """The number for each label, when ratings are words."""
    traits: Words = []
    """Columns that describe raters."""
    differing_traits: Literal["first", "missing"] | None = None
    """Take the first value of a trait that differs between a rater's rows, or leave it missing. By
    default it is left missing for up to a tenth of the raters, and more are an error."""
    features: Words = []
    """Columns that describe items."""
    raters_file: File | None = None
    """A table of traits, with the same rater column. By default every other column is a trait."""
    items_file: File | None = None
    """A table of features, text and level, with the same item column. By default every other
    column is a feature."""
    categorical: Words = []
    """Traits and features whose numbers are codes for categories, or lists of them such as 2,5."""
    decimal_comma: Words = []
    """Columns in which 2,5 is a decimal number and not two choices, where that is in doubt. For a
    wide table's ratings, give their pattern."""
    text: Word | None = None
    """The column of the items' text."""
    response: Word | None = None
    """The column of a chatbot's reply, where that was rated too. It is added to the `text`."""
    level: Word | None = None
    """The column of the items' intended harm level."""
    reference: Word | None = None
    """The column of each item's reference label: safe or unsafe, or either end of the scale."""
    position: Word | None = None
    """The column that numbers each rater's answers in order. In a wide table, a pattern."""
    unsure: Words = []
    """Answers that mean "Unsure"."""
    missing: Words = []
    """Words or codes, such as -99, that stand for an empty cell, in ratings, traits and features
    alike."""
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
        keys = [column_key(name) for name in named if name]
        described = set(map(column_key, [*self.traits, *self.features]))
        of_items = self.features or self.text or self.level or self.reference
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
            (self.response and not self.text, "a `response` needs the `text` that it answers."),
            (len(set(ends)) == 1, "the two ends of the `scale` must differ."),
            (len(set(keys)) < len(keys), "a column is named twice. Give each one role."),
            (
                self.traits and not (self.rater or self.raters_file),
                "when each rater has a column, the `traits` need a `raters_file`.",
            ),
            (
                of_items and not (self.item or self.items_file),
                "when each item has a column, whatever describes the items needs an `items_file`.",
            ),
            (
                not (self.raters_file or self.items_file)
                and not described.issuperset(map(column_key, self.categorical)),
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
        others = {*RatedStudy.model_fields, "source", "ratings_file", "raters_file", "items_file"}
        return self.model_dump(mode="json", exclude=others)


class SurveyedStudy(RatedStudy):
    """What people said of another study's prompts. It is made from that study's `survey`."""

    source: Literal["survey"] = "survey"
    prompts_of: str


StudyConfig = Annotated[
    ReleasedStudy | BuiltStudy | TableStudy | DemographicStudy | RiskStudy | ModerationStudy,
    Field(discriminator="source"),
]
SOURCES = ("pluriharms", "build", "table", "demographic", "risk", "saferlhf")
