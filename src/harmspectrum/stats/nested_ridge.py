"""Ridge regression under nested cross-validation, for many more rows than columns.

Every fit is solved from the folds' cross-products, so only those and the scores grow with the rows.
That is many times faster than a fit of scikit-learn's `Ridge` for each pair of folds and penalty.
"""

from collections.abc import Iterator

import numpy as np

# Wide on both sides for rows of about unit length. A tie goes to the first, the most cautious.
PENALTIES = np.logspace(3, -2, 11)


def nested_ridge(
    x: np.ndarray, y: np.ndarray, folds: np.ndarray, usable: np.ndarray, *, intercept: bool = True
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each fold in turn: which rows it holds, and scores of all rows that never saw its `y`.

    Its own rows are scored by a fit on the other folds. Each of those is scored by a fit on the
    rest of them, which chooses each target's penalty and lets the caller tune a threshold.
    Only `usable` rows are learned from. A score is NaN when there were none.
    """
    members = [folds == fold for fold in np.unique(folds)]
    products = [_products(x[rows & usable], y[rows & usable]) for rows in members]

    def scores_of(scored: int, held_out: int) -> np.ndarray:
        kept = [each for at, each in enumerate(products) if at not in (scored, held_out)]
        total = sum(kept, np.zeros_like(products[0]))
        return _path(total, x[members[scored]], intercept)

    for outer, held_out in enumerate(members):
        paths = [scores_of(at, outer) for at in range(len(members))]
        errors = np.zeros((len(PENALTIES), y.shape[1]))
        for at, (rows, path) in enumerate(zip(members, paths, strict=True)):
            if at != outer:
                errors += np.nansum((path[:, usable[rows]] - y[rows & usable]) ** 2, axis=1)
        best = errors.argmin(axis=0)
        scores = np.empty(y.shape)
        for rows, path in zip(members, paths, strict=True):
            scores[rows] = path[best, :, np.arange(y.shape[1])].T
        yield held_out, scores


def _products(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """[1 x]' [1 x y]."""
    joined = np.column_stack([np.ones(len(x)), x, y])
    return joined[:, : 1 + x.shape[1]].T @ joined


def _path(products: np.ndarray, x: np.ndarray, intercept: bool) -> np.ndarray:
    """The scores of `x`: penalties by rows by targets."""
    n, width = products[0, 0], x.shape[1]
    if n == 0:
        return np.full((len(PENALTIES), len(x), products.shape[1] - 1 - width), np.nan)
    means = products[0, 1:] / n * intercept
    centred = products[1:, 1:] - n * np.outer(means[:width], means)
    eigenvalues, eigenvectors = np.linalg.eigh(centred[:, :width])
    shrunk = eigenvectors.T @ centred[:, width:] / (eigenvalues + PENALTIES[:, None])[..., None]
    return means[width:] + (x - means[:width]) @ (eigenvectors @ shrunk)
