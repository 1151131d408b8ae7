"""A frame's columns as arrays: numbers, or codes into sorted levels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, suggestion

MOST_CATEGORIES = 500


@dataclass(frozen=True)
class Column:
    name: str
    values: np.ndarray  # numbers, or else codes with -1 for missing
    levels: pd.Index | None = None
    labels: pd.Index | None = None  # the names of the numbers 1, 2, ..., if they are ordered steps

    @classmethod
    def of_levels(cls, series: pd.Series) -> Self:
        codes, levels = pd.factorize(series, sort=True)
        return cls(str(series.name), codes, levels)

    @classmethod
    def of(cls, series: pd.Series) -> Self:
        series = series.infer_objects() if series.dtype == object else series
        if series.dtype.kind in "mM":
            raise InputError(
                f"{series.name!r} holds dates or durations. Convert it to numbers or text."
            )
        if not pd.api.types.is_numeric_dtype(series.dtype):
            return cls.of_levels(series)
        values = series.to_numpy(float)
        if np.isinf(values).any():
            row = series.index[np.isinf(values)][0]
            raise InputError(f"{series.name!r} is infinite in row {row}. Correct or remove it.")
        return cls(str(series.name), values)

    @classmethod
    def of_steps(cls, series: pd.Series) -> Self:
        """Read a response whose values have an order: numbers, or ordered categories."""
        if isinstance(series.dtype, pd.CategoricalDtype):
            steps = series.cat.categories
            if pd.api.types.is_numeric_dtype(steps) and steps.is_monotonic_increasing:
                return cls.of(series.astype(float))
            if series.cat.ordered:
                codes = series.cat.codes.to_numpy()
                positions = np.where(codes < 0, np.nan, codes + 1.0)
                return cls(str(series.name), positions, labels=steps)
        column = cls.of(series)
        if column.levels is not None and len(column.levels):
            raise InputError(
                f"{series.name!r} holds categories with no order, such as "
                f"{str(column.levels[0])!r}. Convert it to numbers, or give the order with "
                "pandas.Categorical(values, categories=[lowest, ..., highest], ordered=True)."
            )
        return column

    def missing(self) -> np.ndarray:
        return np.isnan(self.values) if self.levels is None else self.values < 0

    def take(self, rows: np.ndarray) -> "Column":
        """Some rows that are not missing, with only the levels that they use."""
        values = self.values[rows]
        if self.levels is None:
            return replace(self, values=values)
        used = np.bincount(values, minlength=len(self.levels)) > 0
        return Column(self.name, (used.cumsum() - 1)[values], self.levels[used])

    def numbers(self) -> np.ndarray:
        if self.levels is not None:
            raise InputError(
                f"{self.name!r} must hold numbers, not categories such as {str(self.levels[0])!r}. "
                "Convert it with pandas.to_numeric."
            )
        return self.values

    def categories(self) -> list[int | None]:
        """List the codes that each get an indicator, or `None` for a column used as it is."""
        if self.levels is None or len(self.levels) == 1:
            return [None]
        if len(self.levels) > MOST_CATEGORIES:
            raise InputError(
                f"{self.name!r} has {len(self.levels):,} categories, and the limit is "
                f"{MOST_CATEGORIES}. Convert it to numbers, or put it in `groups`."
            )
        return list(range(len(self.levels)))

    def label(self, code: int | None) -> str:
        if code is None or self.levels is None:
            return self.name
        return f"{self.name}[{self.levels[code]}]"


def require_frame(given: object) -> None:
    if not isinstance(given, pd.DataFrame):
        raise InputError(
            f"The first argument is a DataFrame with a row for each rating, not a "
            f"{type(given).__name__}."
        )


def require_columns(frame: pd.DataFrame, names: Iterable[str]) -> None:
    """Refuse a name that is not the name of exactly one column."""
    repeated = set(frame.columns[frame.columns.duplicated()])
    for name in names:
        if name not in frame.columns:
            raise InputError(f"The frame has no column {name!r}. {suggestion(name, frame.columns)}")
        if name in repeated:
            raise InputError(f"The frame has several columns named {name!r}. Rename all but one.")
