"""Agreement among raters: Krippendorff's interval alpha and intraclass correlations."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import fdtri


class Estimate(NamedTuple):
    value: float
    ci_low: float
    ci_high: float


def krippendorff_alpha(counts: np.ndarray, means: np.ndarray, variances: np.ndarray) -> float:
    """Interval alpha from each item's number of ratings, mean and sample variance.

    Alpha is 1 less the ratio of the variance within items to the variance of all ratings, so no
    table of value pairs is needed. Items with one rating pair with nothing and are left out.
    """
    paired = counts > 1
    counts, means, variances = counts[paired], means[paired], variances[paired]
    n = counts.sum()
    total = (counts - 1) @ variances + counts @ (means - counts @ means / n) ** 2
    return float(1 - (counts @ variances / n) / (total / (n - 1)))


def intraclass(
    variances: Mapping[str, float], counts: np.ndarray, n_raters: int
) -> tuple[Estimate, Estimate]:
    """ICC(2,1) and ICC(2,k), from the "item", "rater" and "residual" variances of a crossed fit.

    `counts` holds each item's number of ratings, and k is their harmonic mean. The 95% intervals
    are McGraw and Wong's, on the mean squares that the variances imply, so that they are the
    classical ones on a complete table and still exist when cells are missing.
    """
    item, rater, residual = variances["item"], variances["rater"], variances["residual"]
    n_items, n = len(counts), counts.sum()
    per_item, per_rater = n / n_items, n / n_raters
    odds = item / (rater + residual)

    # The items' mean square is compared with a mix of the raters' and the residual mean squares.
    of_raters = per_item * odds / per_rater * (per_rater * rater + residual)
    of_residual = (1 + per_item * odds * (1 - 1 / per_rater)) * residual
    df = (of_raters + of_residual) ** 2 / (
        of_raters**2 / (n_raters - 1) + of_residual**2 / max(n - n_items - n_raters + 1, 1)
    )
    bounds = (per_item * item + residual) / fdtri(n_items - 1, df, [0.975, 0.025])
    all_odds = np.append(odds, np.maximum(bounds - residual, 0) / (per_item * (rater + residual)))

    def of_the_mean_of(k: float) -> Estimate:
        return Estimate(*map(float, k * all_odds / (1 + k * all_odds)))

    return of_the_mean_of(1), of_the_mean_of(1 / np.mean(1 / counts))
