"""A frame's columns as arrays: numbers, or codes into sorted levels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError

MOST_CATEGORIES = 500


@dataclass(frozen=True)
class Column:
    name: str
    values: np.ndarray  # numbers, or else codes with -1 for missing
    levels: pd.Index | None = None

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

    def missing(self) -> np.ndarray:
        return np.isnan(self.values) if self.levels is None else self.values < 0

    def take(self, rows: np.ndarray) -> "Column":
        """Some rows that are not missing, with only the levels that they use."""
        values = self.values[rows]
        if self.levels is None:
            return Column(self.name, values)
        used = np.bincount(values, minlength=len(self.levels)) > 0
        return Column(self.name, (used.cumsum() - 1)[values], self.levels[used])

    def numbers(self) -> np.ndarray:
        if self.levels is not None:
            raise InputError(
                f"{self.name!r} must hold numbers, not categories such as {str(self.levels[0])!r}. "
                "Convert it with pandas.to_numeric."
            )
        return self.values

    def coded(self) -> dict[str, np.ndarray]:
        """Numbers as they are; categories as an indicator for each."""
        if self.levels is None or len(self.levels) == 1:
            return {self.name: self.values}
        if len(self.levels) > MOST_CATEGORIES:
            raise InputError(
                f"{self.name!r} has {len(self.levels):,} categories, and the limit is "
                f"{MOST_CATEGORIES}. Convert it to numbers, or put it in `groups`."
            )
        return {f"{self.name}[{each}]": self.values == j for j, each in enumerate(self.levels)}
