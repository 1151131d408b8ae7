"""Krippendorff's alpha, with an interval that allows for the sampling of items and of raters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from scipy.stats import rankdata

# Below these sizes the interval covers too seldom; benchmarks/agreement_coverage.py measures it.
FEWEST_RATERS = 3
FEWEST_ITEMS = 10
FEWEST_UNCOMMON = 15  # ratings that differ from the most common one
FEWEST_UNCOMMON_ITEMS = 3  # those ratings, over the ratings of one item


@dataclass(frozen=True)
class Alpha:
    value: float
    per_unit: float  # the mean number of ratings that are compared with each other
    margin: float  # half the 95% interval on Fisher's scale, or NaN if there is a shortfall
    shortfall: str  # why the study is too small for an interval, if it is

    def interval(self, around: float) -> tuple[float, float]:
        """Return the 95% interval around alpha, or the ICC, which estimates the same ratio."""
        ends = np.exp(_fisher(around, self.per_unit) + np.array([-self.margin, self.margin]))
        low, high = (ends - 1) / (ends + self.per_unit - 1)
        return float(low), float(high)


def krippendorff_alpha(
    ratings: pd.DataFrame, level: str = "interval", *, sampled: bool = True, retest: bool = False
) -> Alpha:
    """Return alpha for rows of `rater`, `item` and `rating`, with its jackknife's margin.

    `level` is "interval", "ordinal" or "nominal". The ratings of one item are compared, or with
    `retest` one rater's ratings of one item. Raters who are not `sampled` are held fixed.

    Alpha is a function of a few sums, so leaving out an item, a rater or a rating is a subtraction.
    The jackknives over items and over raters both count the noise of single ratings, so that is
    taken off once, as in two-way clustered errors. Each part has its own t quantile.
    """
    unit_columns = ["item", "rater"] if retest else ["item"]
    paired = ratings[ratings.duplicated(unit_columns, keep=False)]
    item, rater = (pd.factorize(paired[column])[0] for column in ("item", "rater"))
    unit = paired.groupby(unit_columns, sort=False).ngroup().to_numpy()
    scores = _scores(paired["rating"].to_numpy(float), level)
    of_ratings = np.vstack([np.ones(len(paired)), (scores**2).sum(axis=0), scores])
    raw = _totals(of_ratings, unit)
    of_units = _pairable(raw)
    total, per_unit = of_units.sum(axis=1, keepdims=True), len(paired) / raw.shape[1]
    value = float(_alpha(total)[0])

    n_items, n_raters = _effective_number(item), _effective_number(rater)
    uncommon = len(paired) - paired["rating"].value_counts().max()
    uncommon_items = n_items * uncommon / len(paired)
    if shortfall := _shortfall(n_items, n_raters if sampled else np.inf, uncommon, uncommon_items):
        return Alpha(value, per_unit, np.nan, shortfall)

    def squared_margin(removed: np.ndarray, n: float) -> float:
        without = _fisher(_alpha(total - removed), per_unit)
        return float(stdtrit(n - 1, 0.975) ** 2 * (len(without) - 1) * without.var())

    first = np.unique(unit, return_index=True)[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        # Where nearly all ratings are the same, the few items with other ratings decide alpha.
        squared = squared_margin(_totals(of_units, item[first]), min(n_items, 2 * uncommon_items))
        if sampled:
            if retest:
                of_cells, rater = of_units, rater[first]
            else:
                of_cells = of_units[:, unit] - _pairable(raw[:, unit] - of_ratings)
            of_raters = squared_margin(_totals(of_cells, rater), n_raters)
            squared += np.maximum(of_raters - squared_margin(of_cells, of_cells.shape[1]), 0)
    if not 1e-20 < squared < np.inf:
        reason = (
            "All of the agreement, or all of the disagreement, is in one item or rater at most."
        )
        return Alpha(value, per_unit, np.nan, reason)
    return Alpha(value, per_unit, squared**0.5, "")


def spearman_brown(reliability: np.ndarray | float, k: float) -> np.ndarray:
    """Return the reliability of the mean of `k` measurements, from that of one."""
    return np.divide(k * reliability, 1 + (k - 1) * reliability)


def _scores(ratings: np.ndarray, level: str) -> np.ndarray:
    """Give each rating a column, such that Krippendorff's distance is the squared distance."""
    if level == "nominal":
        scores = (ratings == np.unique(ratings)[:, None]).astype(float)
    else:
        scores = np.atleast_2d(rankdata(ratings) if level == "ordinal" else ratings)
    return scores - scores.mean(axis=1, keepdims=True)


def _totals(rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.array([np.bincount(codes, row) for row in rows])


def _pairable(sums: np.ndarray) -> np.ndarray:
    """Put each unit's disagreement above its count, squares and sums. A lone rating adds none."""
    n, squares = sums[:2]
    disagreement = (n * squares - (sums[2:] ** 2).sum(axis=0)) / np.maximum(n - 1, 1)
    return np.vstack([disagreement, sums]) * (n > 1)


def _alpha(sums: np.ndarray) -> np.ndarray:
    """Alpha is 1 less the variance within units over the variance of all ratings."""
    disagreement, n, squares = sums[:3]
    ratio = disagreement * (n - 1) / (n * squares - (sums[3:] ** 2).sum(axis=0))
    # Perfect agreement must be exactly 1, however the sums were rounded.
    return 1 - np.where(ratio < 1e-10, 0, ratio)


def _fisher(correlation: np.ndarray | float, k: float) -> np.ndarray:
    """On this scale the error of a correlation among `k` ratings is close to normal."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log1p((k - 1) * correlation) - np.log1p(-correlation)


def _effective_number(codes: np.ndarray) -> float:
    """Return Kish's effective number of units, which is lower if a few have most of the ratings."""
    return float(len(codes) ** 2 / (np.bincount(codes) ** 2).sum())


def _shortfall(n_items: float, n_raters: float, uncommon: int, uncommon_items: float) -> str:
    if n_raters < FEWEST_RATERS - 0.5:
        return f"It needs the ratings to be spread over at least {FEWEST_RATERS} raters."
    if n_items < FEWEST_ITEMS - 0.5:
        return f"It needs the ratings to be spread over at least {FEWEST_ITEMS} items."
    if uncommon < FEWEST_UNCOMMON or uncommon_items < FEWEST_UNCOMMON_ITEMS:
        return (
            f"It needs {FEWEST_UNCOMMON} ratings, and as many as {FEWEST_UNCOMMON_ITEMS} items "
            f"have, that differ from the most common rating. There are {uncommon:,}."
        )
    return ""
