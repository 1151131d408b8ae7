"""How far groups of raters differ. Each function takes many draws at once, along its first axis."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from harmspectrum.stats.ratios import ratio

RATES = ("mean", "unsafe_rate", "true_positive_rate", "false_positive_rate")


@dataclass(frozen=True)
class Tallies:
    """Sums over each group's raters, by draw, group and item."""

    scores: np.ndarray
    unsafe: np.ndarray
    counts: np.ndarray

    @property
    def means(self) -> np.ndarray:
        return ratio(self.scores, self.counts)


class Sheet:
    """The answers of some raters, with raters and items numbered from 0."""

    def __init__(
        self, raters: np.ndarray, items: np.ndarray, scores: np.ndarray, unsafe: np.ndarray
    ) -> None:
        self.n_raters, self.n_items = int(raters.max()) + 1, int(items.max()) + 1
        layers = (scores, unsafe, np.ones(len(scores)))
        cells = sparse.hstack([sparse.coo_array((each, (raters, items))) for each in layers])
        full = len(scores) > self.n_raters * self.n_items / 20
        self._cells = cells.toarray() if full else cells.tocsr()

    def tally(self, groups: np.ndarray, weights: np.ndarray | float = 1.0) -> Tallies:
        """Each rater's group and weight. Either may have a row for each draw."""
        groups, weights = np.broadcast_arrays(np.atleast_2d(groups), weights)
        draws, k = len(groups), groups.max() + 1
        rows = (groups + k * np.arange(draws)[:, None]).ravel()
        members = (weights.ravel(), (rows, np.tile(np.arange(self.n_raters), draws)))
        chosen = sparse.csr_array(members, (draws * k, self.n_raters))
        # With few groups, BLAS is quicker even though it multiplies the zeros too.
        dense = k <= 10 and not sparse.issparse(self._cells)
        sums = (chosen.toarray() if dense else chosen) @ self._cells
        sums = sums.toarray() if sparse.issparse(sums) else sums
        return Tallies(*np.moveaxis(sums.reshape(draws, k, 3, self.n_items), 2, 0))

    def swapped(self, k: int, draws: int, rng: np.random.Generator) -> Tallies:
        """Each run of `k` raters is one from each group, and is shuffled anew for each item."""
        sums = np.zeros((3, draws, k, self.n_items))
        places = np.broadcast_to(np.arange(k)[:, None], sums.shape[1:])
        for first in range(0, self.n_raters, k):
            run = self._cells[first : first + k]
            layers = (
                (run.toarray() if sparse.issparse(run) else run).reshape(k, 3, -1).swapaxes(0, 1)
            )
            sums += layers[:, rng.permuted(places, axis=1), np.arange(self.n_items)]
        return Tallies(*sums)


def _over_items(cells: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (cells @ weights[..., None])[..., 0]


def rates(tallies: Tallies, weights: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`RATES`, by draw and group. An item's `reference` is 1 (unsafe), 0 or null."""
    parts = [
        (tallies.scores, weights),
        (tallies.unsafe, weights),
        (tallies.unsafe, weights * (reference == 1)),
        (tallies.unsafe, weights * (reference == 0)),
    ]
    return np.stack(
        [ratio(_over_items(sums, w), _over_items(tallies.counts, w)) for sums, w in parts], axis=-1
    )


def disparities(rates: np.ndarray) -> dict[str, np.ndarray]:
    """Each is a seminorm of the groups' rates, which is what their intervals rest on."""
    gaps = np.ptp(rates, axis=1)
    return {
        "sensitivity_root": rates[..., 0].std(axis=1),
        "dpd": gaps[:, 1],
        "eod": gaps[:, 2:].max(axis=1),
    }


def against_the_rest(tallies: Tallies, weights: np.ndarray) -> np.ndarray:
    """Each group's mean less the other groups', on the same items.

    It is the coefficient of the group in a regression with a fixed effect for each item.
    """
    everyone = tallies.counts.sum(axis=1, keepdims=True)
    share = np.nan_to_num(ratio(tallies.counts, everyone))
    excess = tallies.scores - share * tallies.scores.sum(axis=1, keepdims=True)
    return ratio(_over_items(excess, weights), _over_items(tallies.counts * (1 - share), weights))


def between_groups(tallies: Tallies, weights: np.ndarray) -> dict[str, np.ndarray]:
    """ICC(2,1) and the mean correlation of the groups' means, on the items that all rated."""
    k = tallies.counts.shape[1]
    weights = weights * (tallies.counts > 0).all(axis=1)
    n = weights.sum(axis=-1)
    means = np.nan_to_num(tallies.means)
    centres = ratio(_over_items(means, weights), n[:, None])
    centred = means - centres[..., None]
    products = (centred * weights[:, None]) @ centred.swapaxes(1, 2)
    # Rounding must not pass for variation.
    products[abs(products) < 1e-18] = 0
    covariance = ratio(products, np.where(n > 2, n - 1, 0)[:, None, None])
    variances = covariance.diagonal(axis1=1, axis2=2)

    of_items = covariance.sum(axis=(1, 2)) / k
    residual = (variances.sum(axis=1) - of_items) / (k - 1)
    of_groups = centres.var(axis=1, ddof=1).round(18) - ratio(residual, n)
    first, second = np.triu_indices(k, 1)
    spreads = np.sqrt(variances[:, first] * variances[:, second])
    return {
        "icc": ratio(of_items - residual, of_items + (k - 1) * residual + k * of_groups),
        "correlation": ratio(covariance[:, first, second], spreads).mean(axis=1),
    }
