"""The one reader of users' tables: every cell as text, under the row number that they see."""

import gzip
import logging
import re
import zlib
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from harmspectrum.errors import InputError
from harmspectrum.tables.cells import numbers
from harmspectrum.tables.formats import limits, qualtrics
from harmspectrum.tables.formats.delimited import read_delimited
from harmspectrum.tables.formats.encodings import open_text
from harmspectrum.tables.formats.json_lines import read_json_lines
from harmspectrum.tables.formats.parquet import read_parquet
from harmspectrum.tables.formats.workbook import read_workbook
from harmspectrum.tables.memory import MemoryFile
from harmspectrum.tables.names import PADDING, Required, alternatives, find_columns

__all__ = ["UNNAMED", "first_of", "numbers", "read_table", "require_filled"]

log = logging.getLogger(__name__)

UNNAMED = "unnamed column"
DAMAGE = (
    OSError,
    EOFError,
    NotImplementedError,
    UnicodeError,
    zlib.error,
    BadZipFile,
    ParseError,
    CalamineError,
    pa.ArrowException,
)


def read_table(
    path: Path,
    required: Required,
    optional: Sequence[str] = (),
    *,
    add_note: Callable[[str], None] = log.warning,
    may_be_empty: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, JSON Lines or Parquet file, gzipped or not, of up to 500 MB.

    Every column is kept, and those asked for take the spelling asked for. A cell is stripped text,
    or missing when empty; `numbers` converts a column. The index is the row that a spreadsheet
    shows, the line in JSON Lines, and the record, from 1, in Parquet. Only empty rows, a title
    above the header and Qualtrics' extra header rows are left out; `add_note` is told of the last.
    """
    try:
        cells, first_row, separator = _parse(_load(path), required, path)
    except DAMAGE as error:
        raise InputError(f"{path} is damaged ({error}). Save or download it again.") from error
    table = _without_blanks(cells, first_row)
    asked = [*optional, *chain(*alternatives(required))]
    table = table.rename(columns=find_columns(table.columns, asked))
    if not table.empty and (extra := qualtrics.count_extra_headers(table, path)):
        rows = " and ".join(f"row {number}" for number in table.index[:extra])
        add_note(f"Skipped in {path.name} as the extra header of a Qualtrics export: {rows}.")
        table = table.rename(columns=qualtrics.own_column_names(table, asked)).iloc[extra:]
    if not table.empty:
        _check_single_header(table, path)
        _check_last_row(table, path)
    elif not may_be_empty:
        raise InputError(f"{path} has column names but no rows. Add the data below them.")
    # Columns inherit this, which tells `numbers` whether 1.234 is in doubt.
    table.attrs["separator"] = separator
    return table


def require_filled(column: pd.Series, path: Path) -> None:
    """Refuse a column from `read_table` that has an empty cell."""
    if (absent := column.isna()).any():
        raise InputError(
            f"{path}, row {absent.idxmax()} has no {column.name!r}{first_of(absent)}. "
            "Fill it in or, if the row is a heading or a remark, delete it."
        )


def first_of(faulty: pd.Series) -> str:
    """Return the words that tell a message's reader how many more cells have the same fault."""
    return f" (the first of {faulty.sum():,} such cells)" if faulty.sum() > 1 else ""


def _load(path: Path) -> bytes:
    if isinstance(path, MemoryFile):
        return path.content
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the path.") from error
    with file:
        limits.check_size(path.stat().st_size, path)
        stream = gzip.open(file) if file.peek().startswith(b"\x1f\x8b") else file  # noqa: SIM115
        data = stream.read(limits.MAX_BYTES + 1)
    limits.check_size(len(data), path)
    return data


def _parse(data: bytes, required: Required, path: Path) -> tuple[pa.Table, int, str]:
    """Parse a file by its content first and its extension second, since files get renamed."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return *read_workbook(data, required, path), ""
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data, required, path), 1, ""
    text = open_text(data, path)
    is_json = re.match(r'\s*(\[\s*)?\{\s*"', text.read(1000))
    text.seek(0)
    if is_json or {".jsonl", ".ndjson"} & set(path.suffixes):
        return read_json_lines(text, required, path), 1, ""
    return read_delimited(text, required, path)


def _without_blanks(cells: pa.Table, first_row: int) -> pd.DataFrame:
    """Drop the empty rows, and the columns with neither a name nor content."""
    names = [name.strip(PADDING) for name in cells.column_names]
    kept = [at for at, name in enumerate(names) if name or cells[at].null_count < len(cells)]
    labels = [names[at] or f"{UNNAMED} {at + 1}" for at in kept]
    table = cells.select(kept).rename_columns(labels).to_pandas()
    table.index += first_row
    return table.dropna(how="all")


def _check_single_header(table: pd.DataFrame, path: Path) -> None:
    """Refuse the header among the data, where joining files leaves it, perhaps in a new order."""
    names = [name for name in table.columns if not name.startswith(UNNAMED)]
    # Arrow narrows a million rows down to the few that are worth matching by name.
    spellings = {re.sub(r"[\s_]", "", name.lower()) for name in names}
    squeezed = table[names[0]].str.lower().str.replace(r"[\s_]", "", regex=True)
    suspects = table[squeezed.isin(spellings)]
    for number, row in suspects[names].iterrows():
        if len(find_columns(row.dropna(), names)) == len(names):
            raise InputError(
                f"{path}, row {number} repeats the header. Delete it, and check that the rows "
                "below it have their columns in the same order as those above."
            )


def _check_last_row(table: pd.DataFrame, path: Path) -> None:
    """Refuse a row of totals, or the end of a pasted code block, which would pass for data."""
    last = table.iloc[-1].dropna()
    label, rest = last.iloc[0], last.iloc[1:]
    is_total = (
        re.fullmatch(r"((grand )?totals?|sum|mean|average):?", label, re.IGNORECASE)
        and len(rest) > 0
        and rest.str.fullmatch(r"[-\d., ]+").all()
        and (table[last.index[0]] == label).sum() == 1
    )
    if is_total or list(last) == ["```"]:
        raise InputError(
            f"{path}, row {last.name}: {label!r} looks like a footer. "
            "Delete the row or, if it is data, move it up."
        )
