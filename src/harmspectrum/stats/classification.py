"""Scores of a classifier, with intervals that resample whole clusters.

Accuracy and F1 are both a ratio of two sums over cases, and phi is a function of sums, so one
bootstrap of column totals serves them all.
"""

import numpy as np

# Resamples drawn at once, which bounds memory when there are many clusters.
_BLOCK = 100


def resampled_totals(
    values: np.ndarray, clusters: np.ndarray, rng: np.random.Generator, resamples: int
) -> np.ndarray:
    """The totals of each column: of the data in row 0, and of a resample in each further row.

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
    """The estimate and its 95% interval, from a statistic of each row of `resampled_totals`.

    A resample on which the statistic is undefined is left out.
    """
    defined = draws[1:][np.isfinite(draws[1:])]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(draws[0]), float(low), float(high)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > 0)


def f1_terms(truth: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each flag adds above and below the line of F1 = 2 TP / (2 TP + FP + FN)."""
    return 2 * (truth & predicted).astype(np.int8), truth.astype(np.int8) + predicted


def phi(n: np.ndarray, first: np.ndarray, second: np.ndarray, both: np.ndarray) -> np.ndarray:
    """Pearson's correlation of two flags, from counts. NaN when either never varies."""
    return ratio(n * both - first * second, np.sqrt(first * (n - first) * second * (n - second)))
