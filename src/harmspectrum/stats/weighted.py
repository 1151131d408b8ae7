"""The equations of one or two sets of random intercepts, with a weight for each row.

The effects u are standard normal, and row i gets s₁ u₁[its level] + s₂ u₂[its level], or (Au)ᵢ.
The matrix is H = I + A'WA. As in the linear model, the larger factor is eliminated level by level,
and the smaller's Schur complement is factored. The Laplace approximation asks only for solutions,
the log determinant and its slopes, so another method for those can take this one's place.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

from harmspectrum.stats import moments
from harmspectrum.stats.covariance import invert


class Layout:
    """Which levels each row belongs to. A missing factor is one level whose SD stays at zero."""

    def __init__(self, n: int, codes: Sequence[np.ndarray]) -> None:
        self.n_factors = len(codes)
        self.codes = [*codes, *[np.zeros(n, int)] * (2 - len(codes))]
        self.shape = larger, smaller = tuple(int(each.max()) + 1 for each in self.codes)
        self.spans = slice(larger), slice(larger, larger + smaller)
        # A cell is a pair of levels that has rows.
        self.places, self.cell = np.unique(
            self.codes[0] * np.int64(smaller) + self.codes[1], return_inverse=True
        )
        self.larger, self.smaller = np.divmod(self.places, smaller)
        self.starts = np.searchsorted(self.larger, np.arange(larger + 1))
        self.dense = len(self.places) > moments.DENSE_ABOVE * larger * smaller

    def spread(self, effects: np.ndarray, sds: np.ndarray) -> np.ndarray:
        """Return A @ effects."""
        first, second = (sd * effects[span] for sd, span in zip(sds, self.spans, strict=True))
        return first[self.codes[0]] + second[self.codes[1]]

    def sums(self, rows: np.ndarray) -> np.ndarray:
        """Add up a value for each row within each level of both factors."""
        return np.concatenate([np.bincount(codes, rows) for codes in self.codes])

    def gather(self, rows: np.ndarray, sds: np.ndarray) -> np.ndarray:
        """Return A' @ rows."""
        return self.sums(rows) * np.repeat(sds, self.shape)

    def table(self, cells: np.ndarray) -> np.ndarray | sparse.csr_array:
        """Arrange a value for each cell as (larger levels, smaller levels)."""
        if not self.dense:
            return sparse.csr_array((cells, self.smaller, self.starts), self.shape)
        table = np.zeros(self.shape)
        table.ravel()[self.places] = cells
        return table


class Equations:
    """H at some weights and SDs. If it is not positive definite, `LinAlgError` is raised."""

    def __init__(self, layout: Layout, weights: np.ndarray, sds: np.ndarray) -> None:
        self.layout, self.sds = layout, sds
        self._weights = np.bincount(layout.cell, weights)
        first = 1 + sds[0] ** 2 * np.add.reduceat(self._weights, layout.starts[:-1])
        if first.min() <= 0:
            raise np.linalg.LinAlgError("the matrix is not positive definite")
        self._root = np.sqrt(first)
        self._cells = self._weights * (sds[0] * sds[1] / self._root)[layout.larger]
        self._table = layout.table(self._cells)
        self._transposed = self._table.T
        if layout.dense:
            schur = blas.dsyrk(-1.0, self._transposed, lower=True)
        else:
            schur = -(self._transposed @ self._table).toarray(order="F")
        second = 1 + sds[1] ** 2 * np.bincount(layout.smaller, self._weights)
        np.einsum("ii->i", schur)[...] += second
        self._lower, failed = lapack.dpotrf(schur, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("the matrix is not positive definite")
        self.log_det = np.log(first).sum() + 2 * np.log(self._lower.diagonal()).sum()

    def solve(self, right: np.ndarray) -> np.ndarray:
        """Return H⁻¹ @ right, for a vector or a matrix."""
        first, second = (right[span] for span in self.layout.spans)
        root = self._root if right.ndim == 1 else self._root[:, None]
        first = first / root
        second = lapack.dpotrs(self._lower, second - self._transposed @ first, lower=True)[0]
        return np.concatenate([(first - self._table @ second) / root, second])

    def log_det_slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the derivatives of log |H| in each row's weight, and in the two SDs."""
        layout, inverse = self.layout, invert(self._lower)
        product = np.empty(len(self._cells))  # of the table and that inverse, at the cells
        for levels in moments.chunks(*layout.shape):
            cells = slice(*layout.starts[[levels.start, min(levels.stop, layout.shape[0])]])
            part = self._table[levels] @ inverse
            product[cells] = part[layout.larger[cells] - levels.start, layout.smaller[cells]]
        # These are the three entries of H⁻¹ that belong to each cell's two levels.
        first = (1 + np.add.reduceat(product * self._cells, layout.starts[:-1])) / self._root**2
        first, second = first[layout.larger], inverse.diagonal()[layout.smaller]
        between = -product / self._root[layout.larger]
        s1, s2 = self.sds
        halves = np.array([s1 * first + s2 * between, s1 * between + s2 * second])
        return (self.sds @ halves)[layout.cell], 2 * halves @ self._weights
