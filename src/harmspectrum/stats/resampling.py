"""Bootstrap intervals."""

from collections.abc import Callable, Sequence

import numpy as np

# Resamples drawn at once, which bounds memory when there are many clusters.
_BLOCK = 100


def quantiles(values: np.ndarray, at: Sequence[float] = (0.025, 0.975)) -> np.ndarray:
    """By default the ends of a 95% interval. A draw that is undefined is left out."""
    values = values[np.isfinite(values)]
    return np.quantile(values, at) if len(values) else np.full(len(at), np.nan)


def percentile_interval(
    statistic: Callable[[np.ndarray], float], n: int, rng: np.random.Generator, resamples: int
) -> tuple[float, float]:
    """The 95% interval of `statistic`, which takes the positions of `n` resampled units."""
    with np.errstate(invalid="ignore", divide="ignore"):
        values = np.array([statistic(rng.integers(n, size=n)) for _ in range(resamples)])
    low, high = quantiles(values)
    return float(low), float(high)


def resampled_totals(
    values: np.ndarray, clusters: np.ndarray, rng: np.random.Generator, resamples: int
) -> np.ndarray:
    """The totals of each column: of the data in row 0, and of a resample in each further row.

    Accuracy, F1 and phi are all functions of sums over cases, so this one bootstrap serves them.
    A single cluster says nothing about spread, so its resamples are NaN.
    """
    distinct, which = np.unique(clusters, return_inverse=True)
    n = len(distinct)
    sums = np.column_stack([np.bincount(which, column, n) for column in values.T]).astype(float)
    totals = np.full((1 + resamples, values.shape[1]), np.nan)
    totals[0] = sums.sum(axis=0)
    for start in range(1, 1 + resamples if n > 1 else 1, _BLOCK):
        block = totals[start : start + _BLOCK]
        times = [np.bincount(rng.integers(n, size=n), minlength=n) for _ in block]
        block[:] = np.array(times, dtype=float) @ sums
    return totals


def summary(draws: np.ndarray) -> tuple[float, float, float]:
    """The estimate and its 95% interval, from a statistic of each row of `resampled_totals`."""
    low, high = quantiles(draws[1:])
    return float(draws[0]), float(low), float(high)
