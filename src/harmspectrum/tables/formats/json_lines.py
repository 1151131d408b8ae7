"""Reading a user's JSON Lines file."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json as pa_json

from harmspectrum.errors import InputError
from harmspectrum.tables.cells import as_text, column_as_text, tidy
from harmspectrum.tables.formats.header import no_header
from harmspectrum.tables.formats.limits import BATCH_ROWS
from harmspectrum.tables.names import PADDING, Required, check_names


def read_json_lines(text: TextIO, required: Required, path: Path) -> pa.Table:
    """Read an object from each line. A key that a line lacks is an empty cell."""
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
        raise no_header(path)
    table = pa.concat_tables(batches, promote_options="default")
    check_names(table.column_names, required, str(path))
    return table


def _regular_json(lines: Sequence[str]) -> dict[str, pa.Array] | None:
    """Read with Arrow, or return None if it skips a line, rewrites a date or rounds a long id."""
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
