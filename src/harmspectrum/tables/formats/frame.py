"""A user's DataFrame, which is read as the Parquet file of it would be."""

from io import BytesIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from harmspectrum.tables.cells import as_text
from harmspectrum.tables.memory import MemoryFile


def frame_as_file(frame: pd.DataFrame, name: str) -> MemoryFile:
    """Return the frame as a file that messages call `name`. A named index counts as columns."""
    levels = [level for level in frame.index.names if level is not None and level not in frame]
    flat = frame.reset_index(levels) if levels else frame
    content = BytesIO()
    columns = [_as_array(column) for _, column in flat.items()]
    pq.write_table(pa.Table.from_arrays(columns, list(map(as_text, flat.columns))), content)
    return MemoryFile.holding(name, content.getvalue())


def _as_array(column: pd.Series) -> pa.Array:
    """A column of Python objects may mix numbers and words, as ratings with "Unsure" do."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype == object:
        return pa.array(column.astype(object).map(as_text, "ignore"), pa.string(), from_pandas=True)
    return pa.array(column, from_pandas=True)
