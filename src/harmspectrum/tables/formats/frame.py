"""A user's DataFrame, whose cells are read as the text of its CSV file, but with 7.0 as 7."""

from collections.abc import Hashable
from io import BytesIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from harmspectrum.errors import InputError
from harmspectrum.tables.cells import TEXT, as_text
from harmspectrum.tables.memory import MemoryFile


def frame_as_file(frame: pd.DataFrame, name: str) -> MemoryFile:
    """Return the frame as a file that messages call `name`. A named index counts as columns."""
    if frame.columns.empty:
        raise InputError(f"{name} has no columns. Give a table with named columns and its rows.")
    names = list(map(_column_name, frame.columns))
    levels = [
        (_column_name(level), frame.index.get_level_values(at).to_series())
        for at, level in enumerate(frame.index.names)
        if level is not None and _column_name(level) not in names
    ]
    columns = [*levels, *zip(names, (column for _, column in frame.items()), strict=True)]
    content = BytesIO()
    try:
        arrays = [_as_array(column) for _, column in columns]
        pq.write_table(pa.Table.from_arrays(arrays, [label for label, _ in columns]), content)
    except UnicodeError as error:
        raise InputError(
            f"{name} holds broken text ({error}). Read its file again, in the right encoding."
        ) from error
    return MemoryFile.holding(name, content.getvalue())


def _column_name(label: Hashable) -> str:
    """Join the levels that `pivot` leaves in a name, so that ("harm", 1) is harm_1."""
    levels = label if isinstance(label, tuple) else [label]
    return "_".join(filter(None, map(_cell, levels)))


def _as_array(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        return _as_array(column.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    # A column of Python objects may mix numbers and words, as ratings with "Unsure" do.
    if column.dtype == object:
        return pa.array(column.map(_cell).mask(column.isna()), TEXT, from_pandas=True)
    if column.dtype.kind == "f":
        return pa.array(column.to_numpy(na_value=float("nan")))
    return pa.array(column.astype("str"))


def _cell(value: object) -> str:
    """Write a cell as text. One gap turns whole numbers into floats, so 7.0 is written as 7."""
    return as_text(value) if value is None or isinstance(value, float) else str(value)
