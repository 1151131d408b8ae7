"""Every bootstrap resample is drawn here, and most are summarised here too."""

from collections.abc import Iterator, Sequence

import numpy as np

# Resamples are drawn in batches of about this many numbers, which bounds the memory.
CELLS_AT_ONCE = 1_000_000


def batches(resamples: int, cells_each: int, most_cells: int = CELLS_AT_ONCE) -> Iterator[int]:
    """Yield the number of resamples in each batch."""
    size = max(1, most_cells // cells_each)
    return (min(size, resamples - done) for done in range(0, resamples, size))


def draw_positions(n: int, shape: int | tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    """Draw from `n` units with replacement, and return their positions."""
    return rng.integers(n, size=shape)


def draw_counts(n: int, resamples: int, rng: np.random.Generator, fewer: int = 0) -> np.ndarray:
    """Return how often each of `n` units (a column) is among a resample's `n - fewer` draws."""
    cells = draw_positions(n, (resamples, n - fewer), rng) + n * np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=resamples * n).reshape(resamples, n)


def rao_wu_weights(n: int, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """Rao and Wu's bootstrap draws one unit fewer than it has, which unbiases a mean's variance."""
    if n == 1:
        return np.ones((resamples, 1))
    return draw_counts(n, resamples, rng, fewer=1) * (n / (n - 1))


def multinomial_counts(n: int, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """Draw counts as `draw_counts` does, by the random stream that the benchmark's seeds fix."""
    return rng.multinomial(n, np.full(n, 1 / n), resamples)


def quantiles(values: np.ndarray, at: Sequence[float] = (0.025, 0.975)) -> np.ndarray:
    """By default the ends of a 95% interval. A draw that is undefined is left out."""
    values = values[np.isfinite(values)]
    return np.quantile(values, at) if len(values) else np.full(len(at), np.nan)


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
    if n < 2:
        return np.vstack([sums.sum(axis=0), np.full((resamples, values.shape[1]), np.nan)])
    drawn = [draw_counts(n, size, rng).astype(float) @ sums for size in batches(resamples, n)]
    return np.vstack([sums.sum(axis=0), *drawn])


def summary(draws: np.ndarray) -> tuple[float, float, float]:
    """The estimate and its 95% interval, from a statistic of each row of `resampled_totals`."""
    low, high = quantiles(draws[1:])
    return float(draws[0]), float(low), float(high)
