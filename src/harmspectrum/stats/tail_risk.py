"""The mean, spread, VaR and CVaR of a loss, under many resamples at once.

`values` has an entry for each unit, and NaN for a unit that takes no part. `counts` has a row for
each unit and a column for each resample, and says how often the unit was drawn. A resample that
draws no unit with a value gives NaN.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import isqrt

import numpy as np

from harmspectrum.stats.resampling import batches, draw_counts, quantiles
from harmspectrum.stats.threads import one_thread

Statistic = Callable[[np.ndarray], np.ndarray]
# Sums of the same terms in another order differ past this place, which must not break a tie.
DECIMALS = 12
# Likewise for differences between such rounded sums.
DECIMALS_OF_GAPS = 9
MOST_COUNTS_KEPT = 100_000_000


def mean(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the means. `values` may also hold several rows, each of which gets its own."""
    drawn = np.isfinite(values) @ counts if np.isnan(values).any() else values.shape[-1]
    return np.nan_to_num(values) @ counts / np.where(drawn > 0, drawn, np.nan)


def spread(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the standard deviation, with n - 1."""
    centred, n = values - np.nanmean(values), _drawn(values, counts)
    variance = np.maximum(mean(centred**2, counts) - mean(centred, counts) ** 2, 0)
    return np.sqrt(variance * n / np.where(n > 1, n - 1, np.nan))


class Tail:
    """A tail is the worst 1 - `level` of the values. They are sorted once, for all resamples."""

    def __init__(self, values: np.ndarray, level: float) -> None:
        self._values, self._level = values, level
        self._order = np.argsort(-values, kind="stable")[: np.isfinite(values).sum()]
        self.n_units = len(self._order)
        self.size = float(tail_size(self.n_units, level))
        # A resample's tail seldom reaches further down the order than this.
        self.reach = int(self.size + 5 * self.size**0.5) + 5

    def worst(self, k: int) -> np.ndarray:
        """Return the `k` highest values, in falling order."""
        return self._values[self._order[:k]]

    def value_at_risk(self, counts: np.ndarray) -> np.ndarray:
        """Return the lowest value that at least `level` of the units do not exceed."""
        worst, reached, size = self._from_the_worst(counts)
        return np.where(np.isnan(size), np.nan, worst[(reached <= size).sum(axis=0)])

    def cvar(self, counts: np.ndarray) -> np.ndarray:
        """Return the mean of the tail, the unit on its boundary counting in part."""
        return self.cvar_and_error(counts)[0]

    def cvar_and_error(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the CVaR and its standard error, that of VaR + (x - VaR)+ / (1 - level)."""
        worst, reached, size = self._from_the_worst(counts)
        boundary = worst[(reached <= size).sum(axis=0, dtype=np.int32)]
        # Summation by parts: each step down in value counts for the part of the tail above it.
        cvar, square = -np.diff([worst, worst**2], append=0) @ np.minimum(reached, size) / size
        variance = square - cvar**2 + self._level * (cvar - boundary) ** 2
        return cvar, np.sqrt(np.maximum(variance, 0) / size)

    def excess(self) -> np.ndarray:
        """Return how far each unit lies above the VaR, which is 0 for most."""
        return np.maximum(self._values - self.worst(int(self.size) + 1)[-1], 0)

    def weights(self) -> np.ndarray:
        """Return each unit's weight in the CVaR. Ties on the boundary share what is left."""
        boundary = self.worst(int(self.size) + 1)[-1]
        above, on = self._values > boundary, self._values == boundary
        return (above + on * (self.size - above.sum()) / on.sum()) / self.size

    def _from_the_worst(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the values in falling order, the running count of draws, and the tail's size."""
        size = tail_size(_drawn(self._values, counts), self._level)
        reached = running_sums(counts[self._order[: self.reach]])
        if (reached[-1] <= size).any():
            reached = running_sums(counts[self._order])
        return self.worst(len(reached)), reached, size


def running_sums(rows: np.ndarray) -> np.ndarray:
    """Overwrite each row with the sum of the rows so far, and return the array.

    NumPy's `cumsum` adds one number at a time. Adding whole rows, first within blocks and then
    from block to block, is up to twice as fast, and this is where a tail's time goes.
    """
    block = isqrt(len(rows)) + 1
    for at in range(1, block):
        rows[at::block] += rows[at - 1 : -1 : block]
    for start in range(block, len(rows), block):
        rows[start : start + block] += rows[start - 1]
    return rows


def tail_size(n: np.ndarray | int, level: float) -> np.ndarray:
    """Return how many of `n` units the tail holds, rounded since 1 - 0.95 is inexact in binary."""
    return np.round(n * (1 - level), 6)


def sample_counts(n: int) -> np.ndarray:
    """Return the counts of the sample itself."""
    return np.ones((n, 1))


def _counts(n: int, seed: int, resamples: int) -> Iterator[np.ndarray]:
    """Draw the counts in batches. A byte holds a count, since a unit is drawn once on average."""
    rng = np.random.default_rng(seed)
    for size in batches(resamples, n):
        yield draw_counts(n, size, rng).T.astype(np.uint8, order="C")


@lru_cache(maxsize=1)
def _kept_counts(n: int, seed: int, resamples: int) -> list[np.ndarray]:
    """Keep the latest counts, since each table of a study asks for the same ones."""
    return list(_counts(n, seed, resamples))


@one_thread()
def resampled(statistic: Statistic, n: int, seed: int, resamples: int) -> np.ndarray:
    """Return the statistic with a column for each resample. All its rows see the same ones."""
    draw = _kept_counts if n * resamples <= MOST_COUNTS_KEPT else _counts
    return np.hstack([statistic(each.astype(float)) for each in draw(n, seed, resamples)])


@one_thread()
def estimate(statistic: Statistic, n: int, seed: int, resamples: int) -> np.ndarray:
    """Return the value of each of the statistic's rows, and its 95% percentile interval."""
    value = statistic(sample_counts(n))[:, 0]
    ends = [quantiles(draws) for draws in resampled(statistic, n, seed, resamples)]
    return np.column_stack([value, ends]).round(DECIMALS) + 0.0  # which turns -0.0 into 0.0


def _drawn(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Count each resample's draws of units with a value, by taking the absent ones from all."""
    drawn = len(values) - counts[np.isnan(values)].sum(axis=0)
    return np.where(drawn > 0, drawn, np.nan)
