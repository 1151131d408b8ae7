"""The power of a crossed design to detect a standardised effect."""

from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import nctdtr, stdtrit


@dataclass(frozen=True)
class Noise:
    """The variances that blur an effect.

    For a trait, `rater` is that of the raters' intercepts and `item` is None; for a feature, the
    reverse. For a trait-by-feature term, they are the variances of the two random slopes.
    """

    rater: float | None
    item: float | None
    residual: float
    other: float = 0  # the variance of the intercepts of a factor that is None above


def power(
    effect: float,
    noise: Noise,
    raters: ArrayLike,
    items: ArrayLike,
    items_per_rater: float = np.inf,
    level: float = 0.05,
) -> np.ndarray:
    """Of the two-sided t test of one term, uncorrelated with any other, at Satterthwaite's df."""
    raters, items = np.asarray(raters, float), np.asarray(items, float)
    load = np.minimum(items, items_per_rater)
    ratings = raters * load
    items = np.minimum(items, ratings)  # no more items than can each get a rating
    # A factor that the term varies over loses one level to the centring of its predictor.
    counts = [(n - 1, v) for n, v in ((raters, noise.rater), (items, noise.item)) if v is not None]
    per_rating = noise.residual / (ratings * prod(n / (n + 1) for n, _ in counts))
    variance = per_rating + sum(v / n for n, v in counts)
    df = variance**2 / sum((v / n + per_rating) ** 2 / (n - 1) for n, v in counts)
    if noise.other:
        # In an incomplete design, the other factor's intercepts absorb part of the term. `blur` is
        # the noise between two of that factor's ratings, which is largest when a level has one.
        ((n, own),) = counts
        each = load if noise.rater is None else ratings / items
        blur = noise.residual + own * n / ratings
        absorbed = (1 - load / items) * noise.other / (blur + each * noise.other)
        variance = variance + blur / ratings * absorbed / (1 - absorbed)
    shift, critical = abs(effect) / np.sqrt(variance), stdtrit(df, 1 - level / 2)
    # Far out in a tail, SciPy gives NaN for a probability that is all but zero.
    miss, wrong_side = (np.nan_to_num(nctdtr(df, shift, edge)) for edge in (critical, -critical))
    return np.minimum(1 - miss + wrong_side, 1)
