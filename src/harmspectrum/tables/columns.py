"""The classes that declare tables. The checks and docs/tables.md are made from them."""

from dataclasses import dataclass, replace
from typing import Any, Literal

STATUSES = ("ok", "unsure", "refused", "unparsed", "truncated", "failed")


@dataclass(frozen=True)
class Column:
    kind: Literal["text", "number", "share", "count", "flag"]
    about: str
    choices: tuple[str, ...] = ()
    nullable: bool = False
    required: bool = True


class Table:
    """The declaration of one kind of table.

    `folder` lies within the study's folder, and `key` names the columns that tell the rows apart.
    `others` is a sentence on any columns whose names depend on the study.
    """

    def __init__(
        self, folder: str, about: str, key: str, /, others: Any = "", **columns: Column
    ) -> None:
        self.folder, self.about, self.key = folder, about, key.split()
        self.others, self.columns = others, columns

    def checks(self) -> str:
        """Describe all that a file of this table is held to, which leaves out the explanations."""
        return repr((self.key, {name: replace(c, about="") for name, c in self.columns.items()}))


def text(about: str, *choices: str, nullable: bool = False) -> Column:
    return Column("text", about, choices, nullable)


def number(about: str, *, nullable: bool = False) -> Column:
    return Column("number", about, nullable=nullable)


def share(about: str, *, nullable: bool = False) -> Column:
    """Declare a column of numbers from 0 to 1."""
    return Column("share", about, nullable=nullable)


def count(about: str, *, nullable: bool = False) -> Column:
    return Column("count", about, nullable=nullable)


def flag(about: str, *, nullable: bool = False) -> Column:
    return Column("flag", about, nullable=nullable)


def optional(column: Column) -> Column:
    """Declare that a column may be absent, or null."""
    return replace(column, nullable=True, required=False)


def interval(of: str = "") -> dict[str, Column]:
    about = f"end of the 95% interval{f' of {of}' if of else ''}"
    return {
        "ci_low": number(f"The lower {about}", nullable=True),
        "ci_high": number(f"The upper {about}", nullable=True),
    }


def notes(folder: str, of: str) -> Table:
    return Table(
        folder,
        f"What a reader must know of {of}, and what the data could not support",
        "analysis note",
        analysis=text("What the note is about"),
        left_out=flag("Whether that analysis was left out"),
        note=text("The note, or the reason"),
    )


ITEM_ID = text("The prompt")
RATER_ID = text("The rater")
STATUS = text("How the answer turned out", *STATUSES)
RECEIPT = {
    "reply": optional(text("Where a model was asked, its raw reply")),
    "prompt_tokens": optional(count("Input tokens, as the server counted them")),
    "completion_tokens": optional(count("Output tokens")),
}
