"""Permutation tests that move whole raters, or whole items."""

from collections.abc import Callable

import numpy as np

from harmspectrum.stats.threads import one_thread


def p_values(observed: np.ndarray, shuffled: Callable[[], np.ndarray], shuffles: int) -> np.ndarray:
    """Two-sided. The observed order counts as one of the shuffles, so no p-value is zero."""
    # The margin makes a tie count however it was rounded.
    threshold = abs(observed) * (1 - 1e-9)
    as_large = np.sum([~(abs(shuffled()) < threshold) for _ in range(shuffles)], axis=0)
    return (1 + as_large) / (1 + shuffles)


def t_statistics(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of each column of `x`, in a weighted regression with an intercept.

    It runs once for each shuffle, and statsmodels' `WLS` takes over twice as long.
    """
    root = np.sqrt(weights)
    design, y = np.column_stack([root, x * root[:, None]]), y * root
    inverse = np.linalg.pinv(design.T @ design, hermitian=True, rtol=1e-12)
    beta = inverse @ (design.T @ y)
    variance = ((y - design @ beta) ** 2).sum() / (len(y) - len(beta))
    with np.errstate(divide="ignore", invalid="ignore"):
        return (beta / np.sqrt(variance * inverse.diagonal()))[1:]


@one_thread()
def among_units(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, rng: np.random.Generator, shuffles: int
) -> np.ndarray:
    """A p-value for each column of `x`, whose rows are shuffled among the units.

    A unit is a rater or an item, and `y` summarises its ratings. The test is exact when `x` is
    unrelated to the ratings. Since the statistic is studentised, it also holds approximately for
    one column while others have effects.
    """
    if len(y) <= x.shape[1] + 2:
        return np.full(x.shape[1], np.nan)
    observed = t_statistics(x, y, weights)
    return p_values(observed, lambda: t_statistics(rng.permutation(x), y, weights), shuffles)


def within_units(
    x: np.ndarray, y: np.ndarray, units: np.ndarray, rng: np.random.Generator, shuffles: int
) -> float:
    """The p-value of the covariance of `x` and `y`, with `x` shuffled within each unit."""
    order = np.argsort(units, kind="stable")
    x, y, units = x[order], y[order], units[order]
    x = x - (np.bincount(units, x) / np.maximum(np.bincount(units), 1))[units]

    def shuffled() -> np.ndarray:
        return (x[np.argsort(units + rng.random(len(x)))] * y).sum()

    return float(p_values((x * y).sum(), shuffled, shuffles))
