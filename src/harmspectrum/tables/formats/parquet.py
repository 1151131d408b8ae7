"""A user's Parquet file, whose typed cells are read as text like any other's."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harmspectrum.tables.cells import TEXT, column_as_text, tidy
from harmspectrum.tables.formats.limits import BATCH_ROWS, check_size
from harmspectrum.tables.names import Required, check_names


def read_parquet(data: bytes, required: Required, path: Path) -> pa.Table:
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
