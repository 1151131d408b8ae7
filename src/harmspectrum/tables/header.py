"""Finding the header of a user's table, and its columns, however they are spelled."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Header:
    """The row that names the columns, or the best attempt at one."""

    row: int
    cells: list[str]
    missing: list[str]
    above: list[list[str]]

    @property
    def names(self) -> list[str]:
        """A gap before the last name is a column too: R and pandas leave their index unnamed."""
        last = max((place for place, cell in enumerate(self.cells, 1) if cell), default=0)
        return [cell or f"column {place}" for place, cell in enumerate(self.cells[:last], 1)]

    @property
    def rank(self) -> tuple[float, ...]:
        """Lowest for the first complete header. Among incomplete ones, for the widest."""
        if self.missing:
            return len(self.missing), -_filled(self.cells), self.row
        return 0, self.row, -len(self.cells)


def find_header(rows: Iterable[Sequence[str]], required: Sequence[str]) -> Header:
    """The first row that holds the required columns, or else the one that comes nearest."""
    top = [[cell.strip(PADDING) for cell in row] for row in rows]
    attempts = [
        Header(number, cells, _missing(cells, required), top[: number - 1])
        for number, cells in enumerate(top, 1)
        if any(cells)
    ]
    return min(attempts, key=lambda header: header.rank, default=Header(10**9, [], ["?"] * 999, []))


def check_header(header: Header, path: Path) -> None:
    """Refuse a header that lacks a column, names one twice or has data above it."""
    names, place = header.names, f"{path}, row {header.row}"
    if not names:
        raise InputError(f"{path} is empty. Give it a row of column names, then the data.")
    if header.missing:
        raise InputError(
            f"{place}: no column is named {header.missing[0]!r}. "
            f"{suggestion(header.missing[0], names)} The header must name "
            f"{listing(header.missing)}, within the first {SEARCHED_ROWS} rows."
        )
    keys = [column_key(name) for name in names]
    if twice := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise InputError(
            f"{place}: the column names {listing(twice)} repeat. Rename or delete one."
        )
    if titles := [row for row in header.above if any(row)]:
        log.warning("%s: read as the header, and the %d rows above as a title.", place, len(titles))


def _missing(cells: Sequence[str], required: Sequence[str]) -> list[str]:
    keys = set(map(column_key, cells))
    return [name for name in required if column_key(name) not in keys]


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
