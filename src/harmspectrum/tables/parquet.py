"""Parquet files that are checked against a schema and say how they were made."""

import hashlib
import json
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from harmspectrum.errors import InputError
from harmspectrum.tables.columns import Table
from harmspectrum.tables.memory import store

# Raise this, and add a migration to `read`, when a released table changes its meaning.
FORMAT_VERSION = 1
METADATA_KEY = b"harmspectrum"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write(frame: pd.DataFrame, path: Path, table: Table, provenance: Mapping[str, Any]) -> None:
    """Check `frame` against the declaration `table`, and write it with its provenance."""
    # Imported here, since the jobs that only read need not wait for pandera.
    from harmspectrum.tables import schemas

    schema = schemas.schema(table)
    if not len(frame):
        frame = frame.reindex(columns=list(dict.fromkeys([*schema.columns, *frame.columns])))
    checked = schema.validate(frame.reset_index(drop=True))
    checked = checked.filter([*schema.columns, *checked.columns.difference(schema.columns, False)])
    record = {"format_version": FORMAT_VERSION, **provenance}
    arrow = pa.Table.from_pandas(checked, preserve_index=False)
    metadata = {**arrow.schema.metadata, METADATA_KEY: json.dumps(record, sort_keys=True)}
    content = BytesIO()
    pq.write_table(arrow.replace_schema_metadata(metadata), content)
    store(path, content.getvalue())


def read_provenance(path: Path) -> dict[str, Any]:
    """Return how a table was made, or an empty dict if another program wrote it."""
    try:
        with path.open("rb") as file:
            metadata = pq.read_schema(file).metadata or {}
    except (pa.ArrowInvalid, OSError) as error:
        raise InputError(
            f"{path} is not a readable Parquet file. If it is a result, delete it and run again."
        ) from error
    return json.loads(metadata.get(METADATA_KEY, b"{}"))


def read(path: Path) -> pd.DataFrame:
    version = read_provenance(path).get("format_version", FORMAT_VERSION)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has table format {version}, and this harmspectrum reads up to "
            f"{FORMAT_VERSION}. Upgrade harmspectrum to open it."
        )
    return pd.read_parquet(pa.BufferReader(path.read_bytes()))
