"""The checks that a table must pass, made from its declaration. It may have further columns."""

import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

from harmspectrum.tables import columns

_TYPES = {"text": "str", "number": float, "share": float, "count": int, "flag": bool}
_NULLABLE_TYPES = _TYPES | {"count": "Int64", "flag": "boolean"}
# A sum of shares may pass 1 by a rounding error.
_RANGES = {"share": Check.in_range(0, 1 + 1e-9), "count": Check.ge(0)}


def schema(table: columns.Table) -> DataFrameSchema:
    rated = Check(_rated_when_ok, error="a rating is a number exactly when its status is ok")
    return DataFrameSchema(
        {name: _checked(column) for name, column in table.columns.items()},
        checks=rated if {"rating", "status"} <= set(table.columns) else None,
        unique=table.key or None,
    )


def _checked(column: columns.Column) -> Column:
    return Column(
        (_NULLABLE_TYPES if column.nullable else _TYPES)[column.kind],
        Check.isin(column.choices) if column.choices else _RANGES.get(column.kind),
        nullable=column.nullable,
        required=column.required,
        coerce=True,
    )


def _rated_when_ok(ratings: pd.DataFrame) -> pd.Series:
    return ratings["rating"].notna() == ratings["status"].eq("ok")
