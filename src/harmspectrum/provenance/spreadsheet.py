"""A table as CSV in which a spreadsheet finds no formula."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harmspectrum.errors import InputError
from harmspectrum.provenance.opening import provenance_of, reading
from harmspectrum.tables.parquet import checksum

_SIGNS = tuple("=+-@\N{MINUS SIGN}")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
# A spreadsheet that expects semicolons or tabs ignores our quotes, and starts a cell after these.
_BREAKS = re.compile(r"(?<=[;\t\r\n])")


def export(path: Path, out: Path) -> tuple[int, int]:
    """Write the whole table. Return how many rows it has, and how many cells were escaped."""
    _check_free(path, out)
    with reading(path), pq.ParquetFile(path) as source:
        table = source.read()
    altered = 0
    out.parent.mkdir(parents=True, exist_ok=True)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    with out.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        for row in _rows(table):
            texts = [_text(value) for value in row]
            cells = [defused(text) for text in texts]
            altered += sum(cell != text for cell, text in zip(cells, texts, strict=True))
            writer.writerow(cells)
    return len(table), altered


def defused(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could begin a formula."""
    safe = "".join(f"'{piece}" if _is_formula(piece) else piece for piece in _BREAKS.split(text))
    return f"'{safe}" if safe.startswith(("\t", "\r", "\n")) else safe


def _is_formula(piece: str) -> bool:
    for letter in piece:
        # A spreadsheet may trim spaces, control codes and quotes, and reads a full-width sign.
        if letter != '"' and unicodedata.category(letter)[0] not in "CZ":
            signed = unicodedata.normalize("NFKC", letter).startswith(_SIGNS)
            return signed and not _NEGATIVE.fullmatch(piece)
    return False


def _check_free(path: Path, out: Path) -> None:
    if out.is_file() and out.samefile(path):
        fault = "is the table itself"
    elif out.suffix.lower() == ".parquet":
        fault = "is the name of a Parquet file"
    elif out.is_file() and checksum(out) in provenance_of(path).get("inputs", {}).values():
        fault = "is a file that the table was made from"
    else:
        return
    raise InputError(f"{out} {fault}. Give --csv another name, which ends in .csv.")


def _rows(table: pa.Table) -> Iterator[Iterable[object]]:
    yield table.column_names
    for batch in table.to_batches(10_000):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_text)
    return "" if value is None else str(value)
