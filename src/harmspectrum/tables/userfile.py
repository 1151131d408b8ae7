"""The one reader of users' tables: every cell as text, under the row number that they see."""

import csv
import gzip
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from charset_normalizer import from_bytes
from python_calamine import CalamineWorkbook

from harmspectrum.errors import InputError
from harmspectrum.tables.cells import as_text, numbers, tidy
from harmspectrum.tables.header import SEARCHED_ROWS, check_header, find_columns, find_header

__all__ = ["find_columns", "numbers", "read_table"]


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
    """A CSV, TSV, Excel, JSON Lines or Parquet file, gzipped or not, as stripped text."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    rows = _rows(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data, required)
    header = find_header(rows[:SEARCHED_ROWS], required)
    check_header(header, path)
    names, body = header.names, rows[header.row :]
    for number, row in enumerate(body, header.row + 1):
        if "".join(row[len(names) :]).strip():
            raise InputError(f"{path}, row {number} has more cells than the header. Quote them.")
    columns = {
        name: tidy(pa.array([row[at] if at < len(row) else "" for row in body], pa.string()))
        for at, name in enumerate(names)
    }
    table = pa.table(columns).to_pandas().rename(index=lambda at: at + header.row + 1)
    return table.dropna(how="all").rename(columns=find_columns(names, [*required, *optional]))


def _rows(data: bytes, required: Sequence[str]) -> list[list[str]]:
    if data.startswith(b"PK\x03\x04"):
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0)
        return [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    if data.startswith(b"PAR1"):
        return _records(pq.read_table(io.BytesIO(data)).to_pylist())
    text = str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best())
    if text.startswith("{"):
        return _records(json.loads(line) for line in io.StringIO(text) if line.strip())

    def split(mark: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=None), delimiter=mark)

    mark = min("\x1f,;\t", key=lambda m: find_header(islice(split(m), 50), required).rank)
    return list(split(mark))


def _records(records: Iterable[dict]) -> list[list[str]]:
    rows = list(records)
    names = list({name: None for row in rows for name in row})
    return [names, *([as_text(row.get(name)) for name in names] for row in rows)]
