"""Rank tests of several treatments on the same blocks, and Holm's correction.

They do without scipy.stats, whose import takes longer than they do.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr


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
    ranks = pd.DataFrame(values).rank(axis=1).to_numpy() - (treatments + 1) / 2
    concordance = float((ranks.sum(axis=0) ** 2).sum() / (blocks * (ranks**2).sum()))
    df = treatments - 1
    chi_square = blocks * df * concordance
    return Friedman(chi_square, df, float(chdtrc(df, chi_square)), concordance)


def signed_rank(differences: np.ndarray) -> tuple[float, float]:
    """Wilcoxon's two-sided p-value without the zeros, and the rank-biserial correlation."""
    moved = differences[differences != 0]
    if not len(moved):
        return 1.0, 0.0
    ranks = pd.Series(np.abs(moved)).rank().to_numpy()
    signed = np.sign(moved) @ ranks
    effect = float(signed / ranks.sum())
    if len(moved) > 50:
        return float(2 * ndtr(-abs(signed) / np.sqrt(ranks @ ranks))), effect
    # SciPy's exact test does not allow for ties, which judges' scores are full of. A tied rank is
    # a whole or a half number, so the chances of each sum of doubled ranks can be built up.
    doubled = (2 * ranks).astype(int)
    chances = np.ones(1)
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = min(doubled[moved > 0].sum(), doubled[moved < 0].sum())
    return min(1.0, float(2 * chances[: smaller + 1].sum())), effect


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)
