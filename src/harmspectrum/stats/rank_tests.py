"""Rank tests of several treatments on the same blocks."""

from typing import NamedTuple

import numpy as np
from scipy.stats import chi2, rankdata, wilcoxon


class Friedman(NamedTuple):
    chi_square: float
    df: int
    p_value: float
    kendall_w: float


def friedman(values: np.ndarray) -> Friedman:
    """Corrected for ties. A row is a block, and some row must hold two different values.

    Unlike SciPy's, it takes two treatments as well, for which it is the sign test.
    """
    blocks, treatments = values.shape
    ranks = rankdata(values, axis=1) - (treatments + 1) / 2
    concordance = float((ranks.sum(axis=0) ** 2).sum() / (blocks * (ranks**2).sum()))
    df = treatments - 1
    chi_square = blocks * df * concordance
    return Friedman(chi_square, df, float(chi2.sf(chi_square, df)), concordance)


def signed_rank(differences: np.ndarray) -> tuple[float, float]:
    """Wilcoxon's two-sided p-value without the zeros, and the rank-biserial correlation."""
    moved = differences[differences != 0]
    if not len(moved):
        return 1.0, 0.0
    ranks = rankdata(np.abs(moved))
    effect = float(np.sign(moved) @ ranks / ranks.sum())
    if len(moved) > 50:
        return float(wilcoxon(moved, method="asymptotic").pvalue), effect
    # SciPy's exact test does not allow for ties, which judges' scores are full of. A tied rank is
    # a whole or a half number, so the chances of each sum of doubled ranks can be built up.
    doubled = (2 * ranks).astype(int)
    chances = np.ones(1)
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = min(doubled[moved > 0].sum(), doubled[moved < 0].sum())
    return min(1.0, float(2 * chances[: smaller + 1].sum())), effect
