"""The mean, spread, VaR and CVaR of a loss, under many resamples at once.

`values` has an entry for each unit, and NaN for a unit that takes no part. `counts` has a row for
each unit and a column for each resample, and says how often the unit was drawn. A resample that
draws no unit with a value gives NaN.
"""

from collections.abc import Callable

import numpy as np

from harmspectrum.stats.threads import one_thread

Statistic = Callable[[np.ndarray], np.ndarray]
# Sums of the same terms in another order differ past this place, which must not break a tie.
DECIMALS = 12
# Likewise for differences between such rounded sums.
DECIMALS_OF_GAPS = 9
_CELLS_AT_ONCE = 2_000_000


def mean(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`values` may also hold several rows, each of which gets its own means."""
    drawn = np.isfinite(values) @ counts if np.isnan(values).any() else values.shape[-1]
    return np.nan_to_num(values) @ counts / np.where(drawn > 0, drawn, np.nan)


def spread(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The standard deviation, with n - 1."""
    centred, n = values - np.nanmean(values), _drawn(values, counts)
    variance = np.maximum(mean(centred**2, counts) - mean(centred, counts) ** 2, 0)
    return np.sqrt(variance * n / np.where(n > 1, n - 1, np.nan))


def value_at_risk(values: np.ndarray, counts: np.ndarray, level: float) -> np.ndarray:
    """The lowest value that at least `level` of the units do not exceed."""
    worst, reached, size = _from_the_worst(values, counts, level)
    return np.where(np.isnan(size), np.nan, worst[(reached > size).argmax(axis=0)])


def cvar(values: np.ndarray, counts: np.ndarray, level: float) -> np.ndarray:
    """The mean of the worst 1 - `level` of the units, the one on the boundary counting in part."""
    worst, reached, size = _from_the_worst(values, counts, level)
    # Summation by parts: each step down in value counts for the part of the tail that is above it.
    return -np.diff(worst, append=0) @ np.minimum(reached, size) / size


def tail_size(n: np.ndarray | int, level: float) -> np.ndarray:
    """How many of `n` units the tail holds. Rounded, since 1 - 0.95 is not 0.05 in binary."""
    return np.round(n * (1 - level), 6)


def tail_weights(values: np.ndarray, level: float) -> np.ndarray:
    """Each unit's weight in the CVaR. Units that tie on the boundary share what is left of it."""
    boundary = value_at_risk(values, once(len(values)), level)[0]
    size = tail_size(np.isfinite(values).sum(), level)
    above, on = values > boundary, values == boundary
    return (above + on * (size - above.sum()) / on.sum()) / size


def once(n: int) -> np.ndarray:
    """The counts of the sample itself."""
    return np.ones((n, 1))


def estimate(statistic: Statistic, n: int, rng: np.random.Generator, resamples: int) -> np.ndarray:
    """A row for each of the statistic's rows: its value, and the ends of its 95% interval.

    All rows see the same resamples of the `n` units, so a difference between two is paired.
    """
    step = max(1, _CELLS_AT_ONCE // n)
    with one_thread():
        value = statistic(once(n))[:, 0]
        sizes = [min(step, resamples - done) for done in range(0, resamples, step)]
        draws = np.hstack([statistic(_counts(n, size, rng)) for size in sizes])
    ends = np.full((len(value), 2), np.nan)
    defined = np.isfinite(draws).any(axis=1)
    ends[defined] = np.nanquantile(draws[defined], [0.025, 0.975], axis=1).T
    return np.column_stack([value, ends]).round(DECIMALS) + 0.0  # which turns -0.0 into 0.0


def _counts(n: int, resamples: int, rng: np.random.Generator) -> np.ndarray:
    cells = rng.integers(n, size=(resamples, n)) * resamples + np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=n * resamples).reshape(n, -1).astype(float)


def _drawn(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Every resample draws as many units as there are, so only the absent ones are counted."""
    drawn = len(values) - counts[np.isnan(values)].sum(axis=0)
    return np.where(drawn > 0, drawn, np.nan)


def _from_the_worst(
    values: np.ndarray, counts: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values in falling order, the running count of draws down them, and the tail's size."""
    order = np.argsort(-values, kind="stable")[: np.isfinite(values).sum()]
    size = tail_size(_drawn(values, counts), level)
    # Sorting once serves every resample, and a tail seldom reaches far down the order.
    expected = len(order) * (1 - level)
    reached = counts[order[: int(expected + 6 * expected**0.5) + 10]].cumsum(axis=0)
    if (reached[-1] <= size).any():
        reached = counts[order].cumsum(axis=0)
    return values[order[: len(reached)]], reached, size
