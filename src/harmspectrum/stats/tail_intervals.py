"""The 95% interval of a CVaR, and of the difference between two.

A sample seldom holds the rarest losses, so the percentiles of a bootstrap understate the risk.
"""

from hashlib import sha1

import numpy as np

from harmspectrum.stats.resampling import quantiles
from harmspectrum.stats.tail_risk import DECIMALS, Tail, resampled, sample_counts
from harmspectrum.stats.threads import one_thread

# With fewer units in the tail, no interval that we know of holds the truth 95% of the time.
FEW_IN_TAIL = 10


@one_thread()
def cvar_intervals(
    losses: np.ndarray,
    level: float,
    ceilings: np.ndarray | float,
    seed: int,
    resamples: int,
    *,
    to_compare: bool = False,
) -> np.ndarray:
    """Return the CVaR of each row of `losses` and the ends of its interval, NaN for a thin tail.

    A row's losses can run from 0 to its ceiling. Its interval does not depend on the other rows,
    unless it is `to_compare` with them. A loss above any that they hold is then not allowed for,
    since it is no likelier in one row than in another, and would hide every real difference.
    """
    n, ceilings = losses.shape[1], np.broadcast_to(ceilings, len(losses))
    # Equal rows share one tail, and so the work of resampling it.
    keys = [sha1(own.tobytes(), usedforsecurity=False).digest() for own in losses]
    tails = {key: Tail(own, level) for key, own in dict(zip(keys, losses, strict=True)).items()}
    smooth = {
        key: tail
        for key, tail in tails.items()
        if tail.size >= FEW_IN_TAIL and not _is_coarse(tail)
    }
    ends = dict(zip(smooth, _bootstrap_t(list(smooth.values()), n, seed, resamples), strict=True))
    table, worst_seen = np.full((len(losses), 3), np.nan), np.nanmax(losses)
    for row, key, ceiling in zip(table, keys, ceilings, strict=True):
        tail = tails[key]
        row[0] = cvar = tail.cvar(sample_counts(n))[0]
        if tail.size >= FEW_IN_TAIL:
            worst = worst_seen if to_compare else ceiling
            low, high = ends[key] if key in ends else _jeffreys(tail, worst, seed, resamples)
            row[1:] = np.clip(low, 0, cvar), np.clip(high, cvar, max(cvar, ceiling))
    return table.round(DECIMALS) + 0.0  # which turns -0.0 into 0.0


def _is_coarse(tail: Tail) -> bool:
    """Say whether the tail is so full of ties that its standard error is no guide."""
    return len(np.unique(tail.worst(int(np.ceil(tail.size))))) <= tail.size / 2


def _bootstrap_t(tails: list[Tail], n: int, seed: int, resamples: int) -> list[np.ndarray]:
    """Return each tail's interval, from the distribution of its error in standard errors."""
    if not tails:
        return []
    found = np.array([tail.cvar_and_error(sample_counts(n)) for tail in tails])

    def t_ratios(counts: np.ndarray) -> np.ndarray:
        drawn = np.array([tail.cvar_and_error(counts) for tail in tails])
        # A resample with a flat tail has no error. It counts as extreme, and is not left out.
        return (drawn[:, 0] - found[:, 0]) / np.maximum(drawn[:, 1], 10.0**-DECIMALS)

    ratios = resampled(t_ratios, n, seed, resamples)
    return [
        cvar - error * quantiles(own)[::-1]
        for (cvar, error), own in zip(found, ratios, strict=True)
    ]


def _jeffreys(tail: Tail, ceiling: float, seed: int, resamples: int) -> np.ndarray:
    """Return the interval of a Bayesian bootstrap with half a unit added at 0 and at the ceiling.

    For binary scores it is Jeffreys's interval of a rate. It allows for a worst score that the
    sample happens to lack, and gives a flat or saturated tail an interval of some width.
    """
    # Values that no draw's tail reaches are merged, which saves a random number for each.
    values, counts = np.unique(tail.worst(tail.reach), return_counts=True)
    counts[0] += tail.n_units - counts.sum()
    values, counts = np.r_[ceiling, values[::-1], 0], np.r_[0.5, counts[::-1], 0.5]
    shares = np.random.default_rng(seed).dirichlet(counts, resamples).cumsum(axis=1)
    in_tail = np.minimum(shares * tail.n_units / tail.size, 1)
    draws = in_tail @ -np.diff(values, append=0)
    # A worst score that was never seen may not exist, so it must not raise the lower end.
    seen_only = draws - in_tail[:, 0] * (ceiling - values[1])
    return np.array([quantiles(seen_only)[0], quantiles(draws)[1]])


def cvar_correlations(
    losses: np.ndarray, first: np.ndarray, second: np.ndarray, level: float
) -> np.ndarray:
    """Return how the CVaRs of the rows `first` correlate with those of the rows `second`.

    To first order a CVaR is a mean of excesses over the VaR, so two correlate as their excesses do.
    """
    scaled = np.empty_like(losses)
    for row, own in zip(scaled, losses, strict=True):
        excess = Tail(own, level).excess()
        row[:] = np.nan_to_num(excess - np.nanmean(excess))
        row /= np.linalg.norm(row) or 1
    return np.array([scaled[a] @ scaled[b] for a, b in zip(first, second, strict=True)])


def difference_intervals(a: np.ndarray, b: np.ndarray, correlation: np.ndarray) -> np.ndarray:
    """Return the differences and their intervals, from rows of an estimate and its two ends.

    This is Zou and Donner's recovery of variances, which keeps the skew of each interval.
    """

    def combined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(first**2 + second**2 - 2 * correlation * first * second, 0))

    gap = a[:, 0] - b[:, 0]
    low = gap - combined(a[:, 0] - a[:, 1], b[:, 2] - b[:, 0])
    high = gap + combined(a[:, 2] - a[:, 0], b[:, 0] - b[:, 1])
    return np.column_stack([gap, low, high]).round(DECIMALS) + 0.0
