"""Correlations, and the AUC, which is a correlation of ranks with a flag."""

import numpy as np
from scipy.stats import rankdata, spearmanr


def spearman(x: np.ndarray, y: np.ndarray) -> float:
    """NaN, with no warning, if either does not vary, as may happen in a resample."""
    return float(spearmanr(x, y).statistic) if np.ptp(x) and np.ptp(y) else np.nan


def spearman_by_column(predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """A constant prediction scores 0, so that it still counts against a mean."""
    a, b = (rankdata(columns, axis=0) - (len(columns) + 1) / 2 for columns in (predicted, truth))
    scale = np.sqrt((a * a).sum(axis=0) * (b * b).sum(axis=0))
    return np.divide((a * b).sum(axis=0), scale, out=np.zeros_like(scale), where=scale > 0)


def auc(predicted: np.ndarray, present: np.ndarray) -> np.ndarray:
    """For each column, Mann and Whitney's U over the number of pairs.

    scikit-learn's `roc_auc_score` takes the columns one by one, and is many times slower.
    """
    positives = present.sum(axis=0)
    u = (rankdata(predicted, axis=0) * present).sum(axis=0) - positives * (positives + 1) / 2
    return u / (positives * (len(present) - positives))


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
