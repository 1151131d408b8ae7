"""A mixed model of features or traits, fitted to one summary of each item or rater.

The terms are constant within such a unit, so its mean rating carries all that they can explain.
On a complete table this gives the mixed model's own fit, and otherwise comes close to it, in a
small part of the time that hundreds of refits would take.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import nnls

from harmspectrum.stats.covariance import cholesky
from harmspectrum.stats.lasso import SMALLEST_PENALTY, STEP, solve_lasso

_SWEEPS = 20


@dataclass(frozen=True)
class Units:
    """This summarises each unit's ratings, net of the other factor's effects."""

    means: np.ndarray
    counts: np.ndarray
    within: float  # the sum of squares that neither factor explains
    own_variance: float
    other_variance: float
    noise: float

    @classmethod
    def of(cls, ratings: np.ndarray, unit: np.ndarray, other: np.ndarray) -> Self:
        """Summarise the units in the order of their codes, from these ratings alone."""
        unit, other = (np.unique(codes, return_inverse=True)[1] for codes in (unit, other))
        counts, other_counts = np.bincount(unit), np.bincount(other)
        own_variance, other_variance, noise = _variances(ratings, unit, other)
        # Each factor's effects are its shrunken means net of the other's, found by turns.
        centred, net = ratings - ratings.mean(), ratings - ratings.mean()
        for _ in range(_SWEEPS):
            own = np.bincount(unit, net) * own_variance / (counts * own_variance + noise)
            others = np.bincount(other, centred - own[unit]) * other_variance
            net = centred - (others / (other_counts * other_variance + noise))[other]
        means = np.bincount(unit, net) / counts + ratings.mean()
        within = noise * (len(ratings) - len(counts))
        return cls(means, counts, within, own_variance, other_variance, noise)


class Fit(NamedTuple):
    intercept: float
    slopes: np.ndarray
    fixed_variance: float
    random_variance: float  # of both factors, and the residual


def fit_units(units: Units, x: np.ndarray, *, crossed: bool, select: bool) -> Fit:
    """Regress the means on `x`, with the terms chosen by the Lasso and the BIC if `select`.

    Only a `crossed` model gives each unit an intercept. Otherwise every rating counts as evidence.
    """
    n_ratings, n_units = units.counts.sum(), len(x)
    weights = 1 / (units.own_variance + units.noise / units.counts) if crossed else units.counts
    # The deviance is `n` times the logarithm of `within` plus the means' residual sum of squares.
    n, within = (n_units, 0.0) if crossed else (n_ratings, units.within)
    both = np.column_stack([x, units.means])
    centre = weights @ both / weights.sum()
    both = (both - centre) * np.sqrt(weights)[:, None]
    gram = both.T @ both
    gram[-1, -1] += within
    varied = np.flatnonzero(gram.diagonal()[:-1] > 1e-12 * weights.sum())
    if select:
        # A unit's intercept has no negative variance, so no fit can take away the means' noise.
        floor = units.noise * (weights / units.counts).sum() if crossed else 0.0
        own = gram[np.ix_([*varied, -1], [*varied, -1])]
        varied = varied[_lasso(own, n, floor, np.log(n_ratings), n_units - 3)]
    slopes = np.zeros(x.shape[1])
    slopes[varied], residual = _least_squares(gram, varied)
    if crossed:
        spread = residual / (n_units - len(varied) - 1)
        own_variance = (spread - units.noise * np.mean(weights / units.counts)) / weights.mean()
        random = max(own_variance, 0) + units.noise
    else:
        random = residual / n
    fitted = x @ slopes
    fixed = units.counts @ (fitted - units.counts @ fitted / n_ratings) ** 2 / (n_ratings - 1)
    return Fit(centre[-1] - centre[:-1] @ slopes, slopes, fixed, random + units.other_variance)


def _lasso(gram: np.ndarray, n: int, floor: float, cost: float, most: int) -> np.ndarray:
    """Return the terms whose refit has the best BIC along the path, as `stats.lasso` does."""

    def deviance(residual: float) -> float:
        total = max(residual, floor, 1e-12)
        return n * (np.log(total) + residual / total)

    xx, xy = gram[:-1, :-1], gram[:-1, -1]
    scale = np.sqrt(xx.diagonal() * gram[-1, -1] / n)
    least = deviance(_least_squares(gram, np.arange(len(xy)))[1])
    beta = np.zeros(len(xy))
    best = kept = np.flatnonzero(beta)
    best_bic, penalty = deviance(gram[-1, -1]), (abs(xy) / scale).max(initial=0)
    while (penalty := penalty * STEP) > SMALLEST_PENALTY:
        beta = solve_lasso(xx, xy, penalty * scale, beta)
        if not np.array_equal(kept, kept := np.flatnonzero(beta)):
            if len(kept) > most or least + cost * len(kept) > best_bic:
                break
            bic = deviance(_least_squares(gram, kept)[1]) + cost * len(kept)
            if bic < best_bic:
                best, best_bic = kept, bic
    return best


def _least_squares(gram: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the slopes and the residual sum of squares. The response is the last column."""
    if not len(kept):
        return np.zeros(0), gram[-1, -1]
    block = gram[kept][:, kept]
    # The nudge lets collinear terms be solved, and leaves their fitted values as they are.
    block.flat[:: len(kept) + 1] *= 1 + 1e-9
    slopes = lapack.dpotrs(cholesky(block), gram[kept, -1], lower=True)[0]
    return slopes, max(gram[-1, -1] - slopes @ gram[kept, -1], 0.0)


def _variances(ratings: np.ndarray, unit: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Estimate the variances of the units, the other factor and the noise, by their moments.

    The sums of squares within each factor and in all are set to their expectations.
    """
    n, centred = len(ratings), ratings - ratings.mean()
    total, sizes = centred @ centred, [np.bincount(codes) for codes in (unit, other)]
    within = [
        total - (np.bincount(codes, centred) ** 2 / size).sum()
        for codes, size in zip((unit, other), sizes, strict=True)
    ]
    in_unit, in_other = (n - len(size) for size in sizes)
    expected = [
        [0, in_unit, in_unit],
        [in_other, 0, in_other],
        [*(n - size @ size / n for size in sizes), n - 1],
    ]
    variances = nnls(np.array(expected, float), np.array([*within, total]))[0]
    return np.maximum(variances, [0, 0, 1e-6 * total / n + 1e-12])
