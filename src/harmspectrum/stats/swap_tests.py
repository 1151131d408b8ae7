"""Paired swap tests of the difference in mean, or in CVaR, for many pairs at once.

If two rows of losses are interchangeable, then swapping their values on any of the units gives a
difference that is as likely as the real one. The tests are exact under that null, for any number
of units and with any ties. A pair is tested on the units that both of its rows have.
"""

from collections.abc import Callable

import numpy as np

from harmspectrum.stats.resampling import batches
from harmspectrum.stats.tail_risk import DECIMALS_OF_GAPS, running_sums, tail_size
from harmspectrum.stats.threads import one_thread

ALPHA = 0.05
# A p-value that rests on so many swaps as large as the real difference has an error of about 22%.
FEWEST_AS_LARGE = 20
# A pair may get this many swaps for each pair tested, so that even a lone q-value can reach 0.01.
SWAPS_FOR_EACH_PAIR = 100

# Given the positions of some pairs and the signs, by unit and swap, return each pair's differences.
Swapped = Callable[[np.ndarray, np.ndarray], np.ndarray]


def swapped_means(losses: np.ndarray, pairs: np.ndarray) -> Swapped:
    """Return the function that gives the pairs' differences in mean under swaps."""
    has = np.isfinite(losses)
    filled, present = np.where(has, losses, 0), has.astype(float)
    shared = (present @ present.T)[pairs[:, 0], pairs[:, 1]]

    def swapped(which: np.ndarray, signs: np.ndarray) -> np.ndarray:
        a, b = pairs[which].T
        if has.all() and len(which) > len(losses):
            totals = losses @ signs.astype(float)
            return (totals[a] - totals[b]) / shared[which, None]
        return (filled[a] * has[b] - filled[b] * has[a]) @ signs.astype(float) / shared[which, None]

    return swapped


def swapped_cvars(losses: np.ndarray, pairs: np.ndarray, level: float) -> Swapped:
    """Return the function that gives the pairs' differences in CVaR under swaps."""
    pools = [_pool(losses[a], losses[b], level) for a, b in pairs]

    def swapped(which: np.ndarray, signs: np.ndarray) -> np.ndarray:
        return np.array([pools[at](signs) for at in which])

    return swapped


def _pool(a: np.ndarray, b: np.ndarray, level: float) -> Callable[[np.ndarray], np.ndarray]:
    """Sort the worst values of both rows once. A swap only changes which row each belongs to."""
    shared = np.flatnonzero(np.isfinite(a + b))
    size, values = float(tail_size(len(shared), level)), np.concatenate([a[shared], b[shared]])
    # By Hoeffding's bound, these fill both tails in all but three of 100 million random swaps.
    kept = min(int((3 + (9 + 2 * size) ** 0.5) ** 2) + 1, len(values))
    order = np.argpartition(-values, kept - 1)[:kept]
    order = order[np.argsort(-values[order])]
    units, side = shared[order % len(shared)], np.where(order < len(shared), 1, -1).astype(np.int16)
    # As in a CVaR, each step down in value counts for the part of a tail that lies above it.
    steps = -np.diff(values[order])
    ends = np.flatnonzero(steps)
    steps, above = steps[ends], ends[:, None] + 1.0

    def differences(signs: np.ndarray) -> np.ndarray:
        # Of the values above a step, the first row has (above + lead) / 2, and the second the rest.
        lead = running_sums(signs[units] * side[:, None])[ends].astype(float)
        first = steps @ np.minimum(lead, 2 * size - above)
        second = steps @ np.maximum(lead, above - 2 * size)
        return (first + second) / (2 * size)

    return differences


@one_thread()
def swap_p_values(
    observed: np.ndarray, swapped: Swapped, n_units: int, rng: np.random.Generator, resamples: int
) -> np.ndarray:
    """Return the two-sided p-value of each pair's `observed` difference.

    The swaps go where they are needed, as in Besag and Clifford's sequential test. A pair is done
    once enough swaps have given as large a difference. The others go on until all of them would
    pass Benjamini and Hochberg's correction, so a lone difference among many pairs gets many swaps.
    """
    n_pairs = len(observed)
    enough = max(FEWEST_AS_LARGE, resamples // n_pairs)
    most = max(resamples, SWAPS_FOR_EACH_PAIR * n_pairs)
    thresholds = np.abs(observed) - 10.0**-DECIMALS_OF_GAPS
    p_values, as_large = np.ones(n_pairs), np.zeros(n_pairs, int)
    going, drawn = np.flatnonzero(thresholds > 0), 0
    while len(going) and drawn < most and drawn * len(going) * ALPHA < enough * n_pairs:
        # Batches start small, since most pairs that do not differ are soon done.
        size = next(batches(min(max(drawn // 2, 5 * enough), most - drawn), n_units))
        hits = np.abs(swapped(going, _signs(n_units, size, rng))) >= thresholds[going, None]
        so_far = as_large[going, None] + hits.cumsum(axis=1)
        done = so_far[:, -1] >= enough
        p_values[going[done]] = enough / (drawn + 1 + (so_far[done] < enough).sum(axis=1))
        as_large[going] = so_far[:, -1]
        going, drawn = going[~done], drawn + size
    p_values[going] = (as_large[going] + 1) / (drawn + 1)
    return p_values


def _signs(n_units: int, swaps: int, rng: np.random.Generator) -> np.ndarray:
    """Draw -1 where a unit is swapped, and 1 where it is not."""
    return 1 - 2 * rng.integers(2, size=(n_units, swaps), dtype=bool).view(np.int8)
