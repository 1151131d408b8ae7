"""One table, described: its columns, its first rows and how it was made."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from harmspectrum.catalogue import TABLES
from harmspectrum.errors import InputError, counted, listing, suggestion
from harmspectrum.provenance.opening import provenance_of, reading
from harmspectrum.provenance.simulation import simulation_warning
from harmspectrum.provenance.terminal import flattened, grid, prose, shown, width
from harmspectrum.tables import parquet
from harmspectrum.tables.columns import Column, Table

MOST_COLUMNS = 20
_UNKNOWN = Table("", "", "")


def describe_table(path: Path, rows: int, columns: Sequence[str] = ()) -> list[str]:
    """Return the lines that `show` prints, with rows of `columns` or else of the first twenty."""
    with reading(path), pq.ParquetFile(path) as file:
        record, schema = provenance_of(path), file.schema_arrow
        version = record.get("format_version", 0)
        # A later format may give a column another meaning.
        known = TABLES if version <= parquet.FORMAT_VERSION else {}
        kind = known.get(record.get("table", ""), _UNKNOWN)
        for name in columns:
            if name not in schema.names:
                raise InputError(f"{path} has no column {name!r}. {suggestion(name, schema.names)}")
        lines = [
            f"{path}: {counted(file.metadata.num_rows, 'row')}, {counted(len(schema), 'column')}",
            *prose(kind.about, f"Key: {', '.join(kind.key)}" if kind.key else ""),
            *["", "Columns", *_columns(schema, kind)],
            *_first_rows(file, rows, columns),
            *["", "Provenance", *_provenance(record), f"  SHA-256: {parquet.checksum(path)}"],
        ]
        simulated = record.get("simulated") or _labelled_simulated(file)
    warning = simulation_warning([record.get("table", path.stem)])
    return [warning, "", *lines, "", warning] if simulated else lines


def _labelled_simulated(file: pq.ParquetFile) -> bool:
    """Look for the label in the columns, which keep it when the provenance is dropped."""
    return any(
        label in file.read([name]).column(0).to_pylist()
        for name, label in [("simulated", True), ("kind", "simulated")]
        if name in file.schema_arrow.names
    )


def _columns(schema: pa.Schema, kind: Table) -> list[str]:
    listed, others = [], []
    for place, field in enumerate(schema):
        if place < MOST_COLUMNS or field.name in kind.columns:
            listed.append(field)
        else:
            others.append(shown(field.name, 60))
    types = [(field.name, str(field.type).removeprefix("large_")) for field in listed]
    lines = []
    for start, field in zip(grid(types, width() // 2 - 3) if types else [], listed, strict=True):
        first, *rest = prose(_meaning(kind.columns.get(field.name)), indent=len(start) + 2) or [""]
        lines += [start + first[len(start) :], *rest]
    more = f"And {len(others):,} more: {listing(others, 60)}" if others else ""
    return lines + prose(more, kind.others)


def _meaning(column: Column | None) -> str:
    if column is None:
        return ""
    values = "0 to 1" if column.kind == "share" else ", ".join(column.choices)
    return f"{column.about} ({values})" if values else column.about


def _first_rows(file: pq.ParquetFile, rows: int, columns: Sequence[str]) -> list[str]:
    names, rows = file.schema_arrow.names, min(rows, file.metadata.num_rows)
    if not rows or not names:
        return []
    batches, found = [], 0
    for batch in file.iter_batches(rows):
        batches.append(batch)
        if (found := found + len(batch)) >= rows:
            break
    head = pa.Table.from_batches(batches).slice(0, rows)
    places = [names.index(name) for name in columns] or range(len(names))[:MOST_COLUMNS]
    cells = [[names[place], *head.column(place).to_pylist()] for place in places]
    numbers = ["row", *range(1, rows + 1)]
    table = list(zip(numbers, *cells, strict=True))
    lines = ["", f"First {counted(rows, 'row')}", *grid(table, width() - 10 if columns else 48)]
    if not columns and (hidden := len(names) - len(places)):
        lines += prose(f"Not shown: {counted(hidden, 'column')}. Choose with --columns A,B.")
    return lines


def _provenance(record: dict[str, Any]) -> list[str]:
    if not record:
        return prose("None: another program wrote this file.")
    lines = prose(
        f"Table: {record.get('table')}, in format {record.get('format_version')}",
        f"Code: {shown(record.get('code'))}",
        f"Seed: {'none' if record.get('seed') is None else record['seed']}",
    )
    settings = [
        f"{key}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in flattened(record.get("settings", {}))
    ]
    inputs = [f"{name}: {checksum}" for name, checksum in record.get("inputs", {}).items()]
    for title, entries in [("Settings", settings), ("Inputs, by SHA-256", inputs)]:
        lines += [f"  {title}:{'' if entries else ' none'}", *prose(*entries, indent=4)]
    return lines
