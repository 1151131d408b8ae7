"""The kinds of study."""

from functools import reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from harmspectrum.analyses.study_settings import BaseStudy, RatedStudy
from harmspectrum.datasets.user.settings import Options
from harmspectrum.declarations.settings import File
from harmspectrum.papers.registry import PAPERS
from harmspectrum.prompts.settings import Annotate, Curate, Deduplicate, Expand
from harmspectrum.ratings.settings import Rate
from harmspectrum.tables.names import column_key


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

    @property
    def simulated_panel(self) -> bool:
        return not self.rate.models

    def model_names(self) -> dict[str, list[str]]:
        return {
            "expand": list(filter(None, [self.expand.model])),
            "annotate": list(filter(None, [self.annotate.model])),
            "rate": self.rate.models,
            **super().model_names(),
        }


class TableStudy(Options, RatedStudy):
    source: Literal["table"]
    """Your own table of ratings."""
    ratings_file: File
    """A long table has a row for each rating. A wide one has a row for each rater, or each item."""
    raters_file: File | None = None
    """A table of traits, with the same rater column. By default every other column is a trait."""
    items_file: File | None = None
    """A table of features, text and level, with the same item column. By default every other
    column is a feature."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        named = [self.rater, self.item, self.rating, self.position, *self.traits, *self.features]
        keys = [column_key(name) for name in named if name]
        described = set(map(column_key, [*self.traits, *self.features]))
        of_items = self.features or self.text or self.level or self.reference
        ends = self.scale or tuple(self.labels.values())
        for faulty, message in [
            (not (self.rater or self.item), "name the `rater` column, the `item` column, or both."),
            (not self.wide and not self.rating, "name the `rating` column."),
            (
                self.wide
                and any(name.count("*") != 1 for name in (self.rating, self.position) if name),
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

    @property
    def options(self) -> Options:
        """Return the options that say how to read the files."""
        return Options(**{key: getattr(self, key) for key in Options.model_fields})


class SurveyedStudy(RatedStudy):
    """What people said of another study's prompts. It is made from that study's `survey`."""

    source: Literal["survey"] = "survey"
    prompts_of: str

    @property
    def compared_with(self) -> None:
        return None


class AnnotatorResults(BaseStudy):
    """The folder results/annotator. It is not a study, but its figure is drawn like a study's."""

    source: Literal["annotator"] = "annotator"


KINDS: list[Any] = [BuiltStudy, TableStudy, *(paper.study for paper in PAPERS)]
SOURCES = tuple(get_args(kind.model_fields["source"].annotation)[0] for kind in KINDS)
StudyConfig: Any = Annotated[reduce(or_, KINDS), Field(discriminator="source")]
