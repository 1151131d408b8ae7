"""The mean, spread, VaR and CVaR of a loss, under many resamples at once.

`values` has an entry for each unit, and NaN for a unit that takes no part. `counts` has a row for
each unit and a column for each resample, and says how often the unit was drawn. A resample that
draws no unit with a value gives NaN.
"""

from collections.abc import Callable

import numpy as np

from harmspectrum.stats.resampling import batches, draw_counts, quantiles
from harmspectrum.stats.threads import one_thread

Statistic = Callable[[np.ndarray], np.ndarray]
# Sums of the same terms in another order differ past this place, which must not break a tie.
DECIMALS = 12
# Likewise for differences between such rounded sums.
DECIMALS_OF_GAPS = 9


def mean(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`values` may also hold several rows, each of which gets its own means."""
    drawn = np.isfinite(values) @ counts if np.isnan(values).any() else values.shape[-1]
    return np.nan_to_num(values) @ counts / np.where(drawn > 0, drawn, np.nan)


def spread(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The standard deviation, with n - 1."""
    centred, n = values - np.nanmean(values), _drawn(values, counts)
    variance = np.maximum(mean(centred**2, counts) - mean(centred, counts) ** 2, 0)
    return np.sqrt(variance * n / np.where(n > 1, n - 1, np.nan))


class Tail:
    """The worst 1 - `level` of the values. They are sorted once, for all resamples."""

    def __init__(self, values: np.ndarray, level: float) -> None:
        self._values, self._level = values, level
        self._order = np.argsort(-values, kind="stable")[: np.isfinite(values).sum()]

    def value_at_risk(self, counts: np.ndarray) -> np.ndarray:
        """The lowest value that at least `level` of the units do not exceed."""
        worst, reached, size = self._from_the_worst(counts)
        return np.where(np.isnan(size), np.nan, worst[(reached > size).argmax(axis=0)])

    def cvar(self, counts: np.ndarray) -> np.ndarray:
        """The mean of the tail, the unit on its boundary counting in part."""
        worst, reached, size = self._from_the_worst(counts)
        # Summation by parts: each step down in value counts for the part of the tail above it.
        return -np.diff(worst, append=0) @ np.minimum(reached, size) / size

    def weights(self) -> np.ndarray:
        """Each unit's weight in the CVaR. Units that tie on the boundary share what is left."""
        boundary = self.value_at_risk(sample_counts(len(self._values)))[0]
        size = tail_size(len(self._order), self._level)
        above, on = self._values > boundary, self._values == boundary
        return (above + on * (size - above.sum()) / on.sum()) / size

    def _from_the_worst(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The values in falling order, the running count of draws, and the tail's size."""
        size = tail_size(_drawn(self._values, counts), self._level)
        # A tail seldom reaches far down the order.
        expected = len(self._order) * (1 - self._level)
        reached = counts[self._order[: int(expected + 5 * expected**0.5) + 5]].cumsum(axis=0)
        if (reached[-1] <= size).any():
            reached = counts[self._order].cumsum(axis=0)
        return self._values[self._order[: len(reached)]], reached, size


def tail_size(n: np.ndarray | int, level: float) -> np.ndarray:
    """How many of `n` units the tail holds. Rounded, since 1 - 0.95 is not 0.05 in binary."""
    return np.round(n * (1 - level), 6)


def sample_counts(n: int) -> np.ndarray:
    """The counts of the sample itself."""
    return np.ones((n, 1))


def estimate(statistic: Statistic, n: int, rng: np.random.Generator, resamples: int) -> np.ndarray:
    """A row for each of the statistic's rows: its value, and the ends of its 95% interval.

    All rows see the same resamples of the `n` units, so a difference between two is paired.
    """
    counts = (
        draw_counts(n, size, rng).T.astype(float, order="C") for size in batches(resamples, n)
    )
    with one_thread():
        value = statistic(sample_counts(n))[:, 0]
        ends = [quantiles(draws) for draws in np.hstack([statistic(each) for each in counts])]
    return np.column_stack([value, ends]).round(DECIMALS) + 0.0  # which turns -0.0 into 0.0


def _drawn(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Every resample draws as many units as there are, so only the absent ones are counted."""
    drawn = len(values) - counts[np.isnan(values)].sum(axis=0)
    return np.where(drawn > 0, drawn, np.nan)
