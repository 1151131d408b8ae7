"""Finding the header of a user's table, under any title."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from harmspectrum.errors import InputError, listing
from harmspectrum.tables.names import PADDING, Required, check_names, column_key, missing_from

SEARCHED_ROWS = 50

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Header:
    """The row that names the columns, or the best attempt at one."""

    cells: list[str]
    above: list[list[str]]
    missing: list[tuple[str, ...]]

    @property
    def row(self) -> int:
        return len(self.above) + 1

    @property
    def names(self) -> list[str]:
        """Return the names up to the last one. R and pandas leave their index's name blank."""
        return self.cells[: max(at for at, cell in enumerate(self.cells, 1) if cell)]

    @property
    def rank(self) -> tuple[int, ...]:
        """Return a sort key that puts the first complete header first, or else the nearest."""
        like_a_title = (
            bool(self.missing)
            and _filled(self.cells) == 1
            and not any(
                get_close_matches(name.casefold(), [column_key(self.names[-1])])
                for name in self.missing[0]
            )
        )
        return len(self.missing), like_a_title, self.row, -len(self.cells)


def find_header(rows: Iterable[Sequence[str]], required: Required) -> Header | None:
    """Return the first row with the required columns, or the nearest, or None if all are empty."""
    top = [[cell.strip(PADDING) for cell in row] for row in islice(rows, SEARCHED_ROWS)]
    attempts = (
        Header(cells, top[:at], missing_from(cells, required))
        for at, cells in enumerate(top)
        if any(cells)
    )
    return min(attempts, key=lambda header: header.rank, default=None)


def check_header(header: Header, required: Required, path: Path) -> None:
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


def no_header(path: Path) -> InputError:
    return InputError(
        f"{path} is empty, or its first {SEARCHED_ROWS} rows are. "
        "Start it with a row of column names, then the data."
    )


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
