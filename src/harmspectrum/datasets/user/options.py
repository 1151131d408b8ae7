"""How a user's table of ratings is laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keys of a study with `source: table`, which the config describes."""

    rater: str | None = None
    item: str | None = None
    rating: str | None = None
    scale: Sequence[float] | None = None
    labels: Mapping[str, float] = field(default_factory=dict)
    unsure: Sequence[str] = ()
    missing: Sequence[str] = ()
    empty: Literal["unsure", "skip"] | None = None
    repeats: bool = False
    position: str | None = None
    traits: Sequence[str] = ()
    differing_traits: Literal["first", "missing"] | None = None
    features: Sequence[str] = ()
    categorical: Sequence[str] = ()
    decimal_comma: Sequence[str] = ()
    text: str | None = None
    response: str | None = None
    level: str | None = None
    reference: str | None = None
    kind: Literal["human", "model", "simulated"] = "human"

    @property
    def wide(self) -> bool:
        return not (self.rater and self.item)

    @property
    def ends(self) -> Sequence[float]:
        """The ratings that stand for least and most harmful."""
        return self.scale or (min(self.labels.values()), max(self.labels.values()))

    @property
    def of_items(self) -> list[str]:
        """Every named column that describes the items."""
        fields = (self.text, self.response, self.level, self.reference)
        return [*filter(None, fields), *self.features]


def option(name: str) -> str:
    """An option's name for a message, which both the command and the workflow may show."""
    return f"--{name.replace('_', '-')} (`{name}` in a config)"


def list_under(name: str, value: str) -> str:
    """Advise listing a value under an option, whose commas would cut the value in two."""
    quoting = f", as '\"{value}\"' on the command line" if "," in value else ""
    return f"list it under {option(name)}{quoting}"
