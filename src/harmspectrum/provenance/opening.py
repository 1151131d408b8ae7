"""Opening a Parquet file that may be damaged, or that another program wrote."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from harmspectrum.errors import InputError
from harmspectrum.tables import parquet


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise InputError(
            f"{path} cannot be read as Parquet: {str(error).strip()!r:.200}. Give a .parquet "
            "file; if this is a damaged result, delete it and run again."
        ) from error


def provenance_of(path: Path) -> dict[str, Any]:
    """Return a file's provenance, which is empty unless it is as harmspectrum writes it."""
    try:
        record = parquet.read_provenance(path)
    except ValueError:
        return {}
    return record if is_provenance(record) else {}


def is_provenance(record: Any) -> bool:
    kinds = {"table": str, "format_version": int, "settings": dict, "inputs": dict}
    return (
        isinstance(record, dict)
        and all(isinstance(record.get(key, kind()), kind) for key, kind in kinds.items())
        and all(isinstance(checksum, str) for checksum in record.get("inputs", {}).values())
    )
