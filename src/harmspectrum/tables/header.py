"""Finding the header of a user's table, and its columns, however they are spelled."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.tables.cells import PADDING

SEARCHED_ROWS = 50

log = logging.getLogger(__name__)


def column_key(name: str) -> str:
    """What is left of a name without its case and its choice of spaces or underscores."""
    plain = unicodedata.normalize("NFKC", name.strip(PADDING))
    return re.sub(r"[\s_]+", " ", plain).casefold()


def find_columns(columns: Iterable[str], wanted: Iterable[str]) -> dict[str, str]:
    """`{name in the table: name asked for}` for those that are there, ready for `rename`."""
    by_key = {column_key(name): name for name in columns}
    return {by_key[key]: name for name in wanted if (key := column_key(name)) in by_key}


def check_names(names: Sequence[str], required: Sequence[str], place: str) -> None:
    """Refuse column names that repeat, or that lack a required one."""
    named = [name for name in names if name]
    if missing := _missing(named, required):
        others = [name for name in named if name not in find_columns(named, required)]
        raise InputError(
            f"{place}: no column is named {missing[0]!r}. "
            f"{suggestion(missing[0], others or named)} "
            f"Rename or add columns so that the header has {listing(missing)}."
        )
    counts = Counter(map(column_key, named))
    if repeated := [name for name in named if counts[column_key(name)] > 1]:
        raise InputError(
            f"{place}: the header repeats a name ({listing(repeated)}). "
            "Rename or delete one of these columns."
        )


@dataclass(frozen=True)
class Header:
    """The row that names the columns, or the best attempt at one."""

    cells: list[str]
    above: list[list[str]]
    missing: list[str]

    @property
    def row(self) -> int:
        return len(self.above) + 1

    @property
    def names(self) -> list[str]:
        """Up to the last name. An earlier one may be blank, as R and pandas leave their index."""
        return self.cells[: max(at for at, cell in enumerate(self.cells, 1) if cell)]

    @property
    def rank(self) -> tuple[int, ...]:
        """Lowest for the first complete header, or else for the row that was meant as one."""
        like_a_title = (
            bool(self.missing)
            and _filled(self.cells) == 1
            and not get_close_matches(self.missing[0].casefold(), [column_key(self.names[-1])])
        )
        return len(self.missing), like_a_title, self.row, -len(self.cells)


def find_header(rows: Iterable[Sequence[str]], required: Sequence[str]) -> Header | None:
    """The first row that holds the required columns, or the nearest. None if all are empty."""
    top = [[cell.strip(PADDING) for cell in row] for row in islice(rows, SEARCHED_ROWS)]
    attempts = (
        Header(cells, top[:at], _missing(cells, required))
        for at, cells in enumerate(top)
        if any(cells)
    )
    return min(attempts, key=lambda header: header.rank, default=None)


def check_header(header: Header, required: Sequence[str], path: Path) -> None:
    """Check the names. Say what is skipped above them, and refuse if it looks like data."""
    place = f"{path}, row {header.row}"
    check_names(header.names, required, place)
    titles = [row for row in header.above if any(row)]
    width = _filled(header.cells)
    # In a narrow table a title fills a row as data would, so allow it a few lines.
    if sum(_filled(row) >= width for row in titles) > (1 if width > 2 else 3):
        raise InputError(
            f"{place}: the {len(titles)} rows above this header look like data. "
            "Move the header above them, or delete them."
        )
    if titles:
        skipped = listing(" ".join(filter(None, row)) for row in titles)
        log.warning("%s is the header. Skipped above it, as a title: %s.", place, skipped)


def _missing(cells: Sequence[str], required: Sequence[str]) -> list[str]:
    keys = {column_key(cell) for cell in cells if cell}
    return [name for name in required if column_key(name) not in keys]


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
