"""CSV, TSV and their kin."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pa_csv

from harmspectrum.errors import InputError
from harmspectrum.tables.cells import TEXT, tidy
from harmspectrum.tables.formats.header import Header, check_header, find_header, no_header
from harmspectrum.tables.formats.limits import MAX_CELL
from harmspectrum.tables.formats.rows import rows_below
from harmspectrum.tables.names import Required

# The tab is first so that it wins for a single column, whose commas are then only text.
SEPARATORS = "\t,;|"


def read_delimited(text: TextIO, required: Required, path: Path) -> tuple[pa.Table, int, str]:
    """Return the table, its first row's number, and the separator that reveals the header."""
    csv.field_size_limit(MAX_CELL)
    top = list(islice(text, 10_000))
    separators = SEPARATORS
    if top and (declared := re.fullmatch(r'"?sep=([^"\n])"?[\s,;]*', top[0], re.IGNORECASE)):
        separators, top[0] = declared[1], "\n"
    headers = {
        mark: header
        for mark in separators
        if (header := find_header(_split(top, mark, path, strict=False), required))
    }
    if not headers:
        raise no_header(path)
    mark = min(headers, key=lambda mark: headers[mark].rank)
    header = headers[mark]
    check_header(header, required, path)
    if (table := _read_regular(text, header, mark)) is None:
        text.seek(0)
        lines = chain(top, islice(text, len(top), None))
        table = rows_below(header, _split(lines, mark, path, strict=True), path)
    return table, header.row + 1, mark


def _read_regular(text: TextIO, header: Header, mark: str) -> pa.Table | None:
    """Read quickly with Arrow, or return None unless all rows and quotes are well formed.

    Arrow lets a stray quote swallow rows and cannot place a fault, so `_split` does the rest.
    """
    if mark not in SEPARATORS or header.cells != header.names:
        return None
    text.seek(0)
    content = pa.py_buffer(text.read().encode())
    cell = f'(?:"(?:[^"]|"")*"|[^"{mark}\\n]*)'
    offsets = pa.array([0, content.size], pa.int64()).buffers()[1]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, content])
    if not pc.match_substring_regex(whole, f"^{cell}(?:[{mark}\\n]{cell})*$")[0].as_py():
        return None
    places = [str(at) for at in range(len(header.names))]
    try:
        batches = pa_csv.open_csv(
            content,
            pa_csv.ReadOptions(column_names=places, use_threads=False),
            pa_csv.ParseOptions(delimiter=mark, newlines_in_values=True, ignore_empty_lines=False),
            pa_csv.ConvertOptions(column_types=dict.fromkeys(places, TEXT)),
        )
        tidied = [pa.table(list(map(tidy, batch.columns)), header.names) for batch in batches]
    except pa.ArrowInvalid:
        return None
    return pa.concat_tables(tidied).slice(header.row)


def _split(lines: Iterable[str], mark: str, path: Path, strict: bool) -> Iterator[list[str]]:
    # An odd run of quotes ends a cell. The csv module takes no stray space after it.
    padded = re.compile(rf'(?<!")("(?:"")*) +(?={re.escape(mark)}|$)')
    spaced = (line.replace("\xa0", " ") for line in lines)
    unpadded = (padded.sub(r"\1", line) if '" ' in line else line for line in spaced)
    done = 0
    try:
        for row in csv.reader(unpadded, delimiter=mark, skipinitialspace=True, strict=strict):
            yield row
            done += 1
    except csv.Error as error:
        raise InputError(
            f"{path}, row {done + 1}: a cell opens with a quote that does not close at its end "
            f"({error}). Put quotes around the whole cell, and double those inside it."
        ) from error
