"""Rank correlation and polynomial trends."""

import numpy as np
from numpy.polynomial import Polynomial


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1, with ties sharing their mean rank."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[which]


def spearman(x: np.ndarray, y: np.ndarray) -> float:
    # Written out because importing scipy.stats would add a second to each job.
    return float(np.corrcoef(ranks(x), ranks(y))[0, 1])


def polynomial_r2(x: np.ndarray, y: np.ndarray, degree: int) -> float:
    residuals = y - Polynomial.fit(x, y, degree)(x)
    return float(1 - residuals.var() / y.var())
