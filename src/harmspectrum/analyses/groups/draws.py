"""Resamples and shuffles of a grouped panel. A person's ratings always move together."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri, stdtrit

from harmspectrum.analyses.groups.panels import Grouped
from harmspectrum.stats import resampling
from harmspectrum.stats.disparity import Tallies

_CELLS_AT_ONCE = 300_000


def batches(grouped: Grouped, draws: int) -> Iterator[int]:
    each = max(len(grouped.names) * grouped.sheet.n_items, grouped.sheet.n_raters)
    return resampling.batches(draws, each, _CELLS_AT_ONCE)


def resampled(grouped: Grouped, draws: int, rng: np.random.Generator) -> Tallies:
    """People are drawn again within their groups."""
    if not grouped.sampled:
        return grouped.sheet.tally(grouped.groups)
    drawn = np.empty((draws, len(grouped.groups)))
    for group, size in enumerate(grouped.sizes):
        drawn[:, grouped.groups == group] = resampling.rao_wu_weights(size, draws, rng)
    return grouped.sheet.tally(grouped.groups, drawn)


def shuffled(grouped: Grouped, draws: int, rng: np.random.Generator) -> Tallies:
    """Each call to a model stands alone, so matched personas swap answers prompt by prompt."""
    if grouped.matched:
        return grouped.sheet.swapped(len(grouped.names), draws, rng)
    return grouped.sheet.tally(rng.permuted(np.tile(grouped.groups, (draws, 1)), axis=1))


def margin(errors: np.ndarray, units: np.ndarray | float) -> np.ndarray:
    """Return half the bootstrap's 95% interval, widened as Student's t is for so few `units`."""
    undefined = np.isnan(errors).all(axis=0)
    reach = np.nanquantile(np.where(undefined, 0, abs(errors)), 0.95, axis=0)
    units = np.where(undefined, 1, units)
    return reach * stdtrit(np.where(units > 1, units, np.nan) - 1, 0.975) / ndtri(0.975)
