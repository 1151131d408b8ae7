"""Rank correlation and polynomial trends."""

import numpy as np
from numpy.polynomial import Polynomial


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1, with ties sharing their mean rank. A matrix is ranked column by column."""
    if values.ndim == 2:
        return np.reshape([ranks(column) for column in values.T], values.T.shape).T
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[which]


def spearman(x: np.ndarray, y: np.ndarray) -> float:
    # Written out because importing scipy.stats would add a second to each job.
    return float(np.corrcoef(ranks(x), ranks(y))[0, 1])


def spearman_by_column(predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """A constant prediction scores 0, so that it still counts against a mean."""
    a, b = (ranks(columns) - (len(columns) + 1) / 2 for columns in (predicted, truth))
    scale = np.sqrt((a * a).sum(axis=0) * (b * b).sum(axis=0))
    return np.divide((a * b).sum(axis=0), scale, out=np.zeros_like(scale), where=scale > 0)


def polynomial_r2(x: np.ndarray, y: np.ndarray, degree: int) -> float:
    residuals = y - Polynomial.fit(x, y, degree)(x)
    return float(1 - residuals.var() / y.var())


def pairwise(table: np.ndarray, fewest: int = 5) -> np.ndarray:
    """Pearson's r of each two rows, on the columns that both have.

    It is null on the diagonal, with under `fewest` such columns, and where a row does not vary.
    """
    given = np.isfinite(table).astype(float)
    values = np.nan_to_num(table)
    n, sums = given @ given.T, values @ given.T
    spread = n * (values**2 @ given.T) - sums**2
    usable = (n >= fewest) & (np.minimum(spread, spread.T) > 1e-12 * n**2)
    np.fill_diagonal(usable, False)
    scale = np.sqrt(np.where(usable, spread * spread.T, np.nan))
    return (n * (values @ values.T) - sums * sums.T) / scale
