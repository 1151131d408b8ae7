"""One reader for each format. Each gives a table of tidy text, with the number of its first row."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pa_csv
import pyarrow.json as pa_json
import pyarrow.parquet as pq
from charset_normalizer import from_bytes
from python_calamine import CalamineSheet, CalamineWorkbook

from harmspectrum.errors import InputError, listing
from harmspectrum.tables.cells import PADDING, TEXT, as_text, column_as_text, tidy
from harmspectrum.tables.header import SEARCHED_ROWS, Header, check_header, check_names, find_header

MAX_BYTES = 500_000_000
MAX_CELL = 10_000_000
# Rows are Python objects only a batch at a time, which keeps a million of them small.
BATCH_ROWS = 10_000
# The tab is first so that it wins for a single column, whose commas are then only text.
SEPARATORS = "\t,;|"

log = logging.getLogger(__name__)


def check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{path} holds more than {MAX_BYTES / 1e6:g} MB once decompressed, which is the limit. "
            "Remove the columns that are not needed, or save a large workbook as CSV."
        )


def open_text(data: bytes, path: Path) -> TextIO:
    """The text of a file in one of the encodings that spreadsheets write."""
    # Sampling one character turns off the guess at which reading looks most natural. That guess
    # garbles valid UTF-8 with unusual symbols, and refuses short files with a few accents.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is damaged, or in an unknown format. Save it as CSV in UTF-8.")
    if match.encoding == "cp1252":
        log.warning("%s is read as Windows-1252. If letters look wrong, save it as UTF-8.", path)
    return io.TextIOWrapper(io.BytesIO(data), match.encoding.replace("utf_8", "utf_8_sig"))


def read_delimited(text: TextIO, required: Sequence[str], path: Path) -> tuple[pa.Table, int, str]:
    """CSV and its kin. Also gives the separator: the one under which the header appears."""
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
        raise _no_header(path)
    mark = min(headers, key=lambda mark: headers[mark].rank)
    header = headers[mark]
    check_header(header, required, path)
    if (table := _read_regular(text, header, mark)) is None:
        text.seek(0)
        lines = chain(top, islice(text, len(top), None))
        table = _below(header, _split(lines, mark, path, strict=True), path)
    return table, header.row + 1, mark


def _read_regular(text: TextIO, header: Header, mark: str) -> pa.Table | None:
    """Arrow's faster reading, if every row has the header's width and every quote is in place.

    Arrow lets a stray quote swallow rows and cannot place a fault, so `_split` does the rest.
    """
    if mark not in SEPARATORS or header.cells != header.names:
        return None
    text.seek(0)
    utf8 = pa.BufferOutputStream()
    while block := text.read(1_000_000):
        utf8.write(block.encode())
    content = utf8.getvalue()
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


def read_workbook(data: bytes, required: Sequence[str], path: Path) -> tuple[pa.Table, int]:
    """The one sheet that holds the required columns."""
    archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive:
        check_size(sum(member.file_size for member in archive.infolist()), path)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found = [
        (header, sheet)
        for sheet in map(book.get_sheet_by_name, book.sheet_names)
        if sheet.height and (header := find_header(_sheet_rows(sheet), required))
    ]
    if not found:
        raise _no_header(path)
    if len(complete := [sheet.name for header, sheet in found if not header.missing]) > 1:
        raise InputError(
            f"{path}: the sheets {listing(complete)} could each be the table. "
            "Join them, or save the right one as a file of its own."
        )
    header, sheet = min(found, key=lambda pair: pair[0].rank)
    check_header(header, required, path)
    if archive and "xl/workbook.xml" in archive.namelist():
        _check_formulas(archive, sheet.name, path)
    return _below(header, _sheet_rows(sheet), path), header.row + 1


def _sheet_rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """Rows from the top of the sheet. A cell merged down several rows is read in each."""
    left = sheet.start[1] if sheet.start else 0
    continued: dict[int, list[int]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        for at in range(top + 1, bottom + 1):
            continued.setdefault(at, []).append(column - left)
    above: list[str] = []
    for at, values in enumerate(sheet.iter_rows()):
        row = list(map(as_text, values))
        if at in continued and any(row):
            for column in continued[at]:
                if 0 <= column < len(row):
                    row[column] = row[column] or above[column]
        above = row if any(row) or at not in continued else above
        yield row


def _check_formulas(archive: ZipFile, sheet: str, path: Path) -> None:
    """Refuse `#N/A` and formulas without a saved result, which calamine would read as empty."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = next(entry.attrib for entry in sheets if entry.get("name") == sheet)
    link = next(value for key, value in attributes.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    failed = rb'[^>]* t="e"'
    # A formula of type "str" with an empty value has been calculated, to empty text.
    not_calculated = rb'(?![^>]* t="str")[^>]*><f[^<]*(?:</f>|/>)(?:<v ?/>|<v></v>)?</c>'
    if cell := re.search(rb'<c r="([A-Z]+)(\d+)"(?:%b|%b)' % (failed, not_calculated), xml):
        raise InputError(
            f"{path}, row {cell[2].decode()}: the cell in column {cell[1].decode()} holds an error "
            "or a formula with no saved result. Mend or clear it, and save from the spreadsheet."
        )


def _below(header: Header, rows: Iterable[list[str]], path: Path) -> pa.Table:
    """The rows under the header, the empty ones too, so that their numbers hold."""
    names = header.names
    fitted = _fit(islice(rows, header.row, None), header, path)
    chunks: list[list[pa.Array]] = [[] for _ in names]
    while cells := list(chain.from_iterable(islice(fitted, BATCH_ROWS))):
        for at, column in enumerate(chunks):
            column.append(tidy(cells[at :: len(names)]))
    return pa.table([pa.chunked_array(column, TEXT) for column in chunks], names=names)


def _fit(rows: Iterable[list[str]], header: Header, path: Path) -> Iterator[list[str]]:
    """Each row at the header's width, provided that nothing is lost or out of its column."""

    def too_long(number: int, length: int) -> InputError:
        return InputError(
            f"{path}, row {number} has {length} cells, but the header names {width}. Put quotes "
            "around a cell that holds the separator, or name or delete the extra column."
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


def read_json_lines(text: TextIO, required: Sequence[str], path: Path) -> pa.Table:
    """An object on each line. A key that a line lacks is an empty cell."""
    batches: list[pa.Table] = []
    while lines := list(islice(text, BATCH_ROWS)):
        columns = _regular_json(lines)
        if columns is None:
            records = list(_records(lines, len(batches) * BATCH_ROWS + 1, path))
            keys = dict.fromkeys(chain.from_iterable(records))
            columns = {key: [as_text(record.get(key)) for record in records] for key in keys}
        # A batch of blank lines has no columns, but its length must count.
        batch = pa.table([pa.nulls(len(lines))], [""]).select([])
        for key, cells in columns.items():
            batch = batch.append_column(key, tidy(cells))
        batches.append(batch)
    if not any(batch.column_names for batch in batches):
        raise _no_header(path)
    table = pa.concat_tables(batches, promote_options="default")
    check_names(table.column_names, required, str(path))
    return table


def _regular_json(lines: Sequence[str]) -> dict[str, pa.Array] | None:
    """Arrow's faster reading, unless it skips a line, rewrites a date or rounds a long id."""
    if not all(line.startswith("{") for line in lines):
        return None
    try:
        table = pa_json.read_json(pa.BufferReader("".join(lines).encode()))
    except pa.ArrowInvalid:
        return None
    exact = all(
        column.type in (pa.string(), pa.int64(), pa.bool_(), pa.null())
        or (column.type == pa.float64() and pc.max(pc.abs(column)).as_py() < 2**53)
        for column in table.columns
    )
    if not exact or len(table) != len(lines):
        return None
    return {key: column_as_text(table[key].combine_chunks()) for key in table.column_names}


def _records(lines: Iterable[str], first: int, path: Path) -> Iterator[dict[str, object]]:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(record := dict(pairs)) < len(pairs):
            raise ValueError("a key is repeated")
        return record

    decode = json.JSONDecoder(object_pairs_hook=without_repeats).decode
    for number, line in enumerate(lines, first):
        try:
            if not isinstance(record := decode(line.strip(PADDING) or "{}"), dict):
                raise ValueError("not an object")
        except ValueError as error:
            raise InputError(
                f"{path}, row {number} is not JSON Lines ({getattr(error, 'msg', error)}). "
                'Write one whole object on each line, as in {"text": "..."}.'
            ) from error
        yield record


def read_parquet(data: bytes, required: Sequence[str], path: Path) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(data))
    names = file.schema_arrow.names
    check_names(names, required, str(path))
    size, batches = 0, []
    for batch in file.iter_batches(BATCH_ROWS):
        batches.append(pa.record_batch([tidy(column_as_text(c)) for c in batch.columns], names))
        # The file's own account of its size counts a repeated value only once.
        size += batches[-1].nbytes
        check_size(size, path)
    return pa.Table.from_batches(batches, pa.schema([(name, TEXT) for name in names]))


def _no_header(path: Path) -> InputError:
    return InputError(
        f"{path} is empty, or its first {SEARCHED_ROWS} rows are. "
        "Start it with a row of column names, then the data."
    )
