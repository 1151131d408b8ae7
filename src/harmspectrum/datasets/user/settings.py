"""How a user's table of ratings is laid out."""

from collections.abc import Sequence
from typing import Literal

from harmspectrum.declarations.settings import IdColumns, Section, Word, Words


class Options(Section):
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

    @property
    def wide(self) -> bool:
        return not (self.rater and self.item)

    @property
    def ends(self) -> Sequence[float]:
        """Return the ratings that stand for least and most harmful."""
        return self.scale or (min(self.labels.values()), max(self.labels.values()))

    @property
    def of_items(self) -> list[str]:
        """Return every named column that describes the items."""
        fields = (self.text, self.response, self.level, self.reference)
        return [*filter(None, fields), *self.features]
