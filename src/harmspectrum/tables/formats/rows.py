"""Rows of cells, from a text file or a sheet, as the columns that the header names."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa

from harmspectrum.errors import InputError
from harmspectrum.tables.cells import TEXT, tidy
from harmspectrum.tables.formats.header import Header
from harmspectrum.tables.formats.limits import BATCH_ROWS
from harmspectrum.tables.names import PADDING


def rows_below(header: Header, rows: Iterable[list[str]], path: Path) -> pa.Table:
    """Return the rows under the header. Empty ones stay, so that the row numbers are right."""
    names = header.names
    fitted = _fit(islice(rows, header.row, None), header, path)
    chunks: list[list[pa.Array]] = [[] for _ in names]
    while cells := list(chain.from_iterable(islice(fitted, BATCH_ROWS))):
        for at, column in enumerate(chunks):
            column.append(tidy(cells[at :: len(names)]))
    return pa.table([pa.chunked_array(column, TEXT) for column in chunks], names=names)


def _fit(rows: Iterable[list[str]], header: Header, path: Path) -> Iterator[list[str]]:
    """Yield each row at the header's width, unless that would lose or misplace a cell."""

    def too_long(number: int, length: int) -> InputError:
        return InputError(
            f"{path}, row {number} has {length} cells, but the header names {width}. Put quotes "
            "around a cell that holds the separator, such as 2,5. Only if no cell was split, name "
            "or delete the extra column."
        )

    width = len(header.names)
    first_of_length: dict[int, int] = {}
    for number, row in enumerate(rows, header.row + 1):
        if len(row) not in first_of_length and "".join(row).strip(PADDING):
            first_of_length[len(row)] = number
        if len(row) > width and "".join(row[width:]).strip(PADDING):
            raise too_long(number, len(row))
        yield row if len(row) == width else (row + [""] * width)[:width]
    # Spare empty cells on all rows are a habit. On some, a stray separator may have shifted them.
    if width > 1 and len(first_of_length) > 1 and max(first_of_length) > len(header.cells):
        raise too_long(first_of_length[max(first_of_length)], max(first_of_length))
