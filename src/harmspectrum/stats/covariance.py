"""Products with V⁻¹, for V = I + Z₁ Λ₁Λ₁' Z₁' + Z₂ Λ₂Λ₂' Z₂', from the moments alone.

Λ is the lower-triangular root of one level's covariance, relative to the residual variance. The
larger factor's block of the normal equations is block-diagonal, so it is eliminated level by
level. Only the smaller factor's Schur complement is factored. Any further factors join the smaller.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from harmspectrum.stats.moments import Moments, chunks


class Whitened:
    """`gram` is W'V⁻¹W and `log_det` is log |V|. The methods give their derivatives' parts."""

    def __init__(self, moments: Moments, roots: Sequence[np.ndarray]) -> None:
        self.moments, self.roots = moments, roots
        self.gram, self.log_det = moments.gram, 0.0
        if len(roots) >= 1:
            self._eliminate_larger()
        if len(roots) >= 2:
            ends = accumulate((len(sums) for sums in moments.sums[1:]), initial=0)
            self._spans = [slice(*span) for span in pairwise(ends)]
            self._eliminate_smaller()

    def _eliminate_larger(self) -> None:
        """With V₁ = I + Z₁Λ₁Λ₁'Z₁', V₁⁻¹ is I - Z₁ F'F Z₁' for a block-diagonal F."""
        root, blocks = self.roots[0], self.moments.blocks[0]
        if len(root) == 1:  # the same, without the cost of batched linear algebra
            lower = np.sqrt(1 + root**2 * blocks)
            self._f = root / lower
        else:
            lower = np.linalg.cholesky(np.eye(len(root)) + root.T @ blocks @ root)
            self._f = np.linalg.solve(lower, root.T[None])
        self._fw = _blockwise(self._f, self.moments.sums[0])
        self.gram = self.gram - self._fw.T @ self._fw
        self.log_det += 2 * np.log(np.einsum("lii->li", lower)).sum()

    def _eliminate_smaller(self) -> None:
        """With T = Z₂'V₁⁻¹Z₂, the Schur complement is H = I + Λ₂'TΛ₂."""
        fz = _blockwise(self._f, self.moments.cross)
        t = -(fz.T @ fz)
        t = t.toarray(order="C") if sparse.issparse(t) else t
        if (among := self.moments.among_smaller) is not None:
            t[among.coords] += among.data
        else:
            levels, q, _ = self.moments.blocks[1].shape
            np.einsum("lalb->lab", t.reshape(levels, q, levels, q))[...] += self.moments.blocks[1]
        self._root_t = self._smaller_roots(t, transposed=True)
        self._zw = np.concatenate(self.moments.sums[1:]) - fz.T @ self._fw
        h = self._smaller_roots(self._root_t.T, transposed=True)
        np.einsum("ii->i", h)[...] += 1
        self._lower = cholesky(h)
        root_zw = self._smaller_roots(self._zw, transposed=True)
        self._hw = lapack.dtrtrs(self._lower, root_zw, lower=True)[0]
        self.gram = self.gram - self._hw.T @ self._hw
        self.log_det += 2 * np.log(self._lower.diagonal()).sum()

    def _smaller_roots(self, matrix: np.ndarray, transposed: bool = False) -> np.ndarray:
        """Λ₂, or its transpose, times `matrix`."""
        parts = [
            _blockwise(root.T if transposed else root, matrix[span])
            for root, span in zip(self.roots[1:], self._spans, strict=True)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    @cached_property
    def _larger_rest(self) -> np.ndarray:
        """The blocks of E, where Z₁'V₁⁻¹ = E Z₁'."""
        return np.eye(len(self.roots[0])) - self.moments.blocks[0] @ self._f.mT @ self._f

    def scores(self, weights: np.ndarray) -> list[np.ndarray]:
        """Z'V⁻¹W @ weights for each factor, as (levels, q, columns of weights)."""
        if not self.roots:
            return []
        larger, smaller = self.moments.sums[0] @ weights, []
        if len(self.roots) >= 2:
            solved = lapack.dtrtrs(self._lower, self._hw @ weights, lower=True, trans=1)[0]
            larger = larger - self.moments.cross @ self._smaller_roots(solved)
            stacked = self._zw @ weights - self._root_t.T @ solved
            smaller = [stacked[span] for span in self._spans]
        scores = [_blockwise(self._larger_rest, larger), *smaller]
        return [
            score.reshape(-1, len(root), weights.shape[1])
            for score, root in zip(scores, self.roots, strict=True)
        ]

    def log_det_slopes(self) -> list[np.ndarray]:
        """The derivative of log |V| in each Λ: twice the sum of the blocks of Z'V⁻¹Z Λ."""
        if not self.roots:
            return []
        rest = self._larger_rest
        blocks, smaller = rest @ self.moments.blocks[0], []
        if len(self.roots) >= 2:
            inverse = invert(self._lower)
            smaller = [
                2 * self._root_t[:, span].reshape(-1, q).T @ inverse[:, span].reshape(-1, q)
                for q, span in zip(map(len, self.roots[1:]), self._spans, strict=True)
            ]
            k = self._smaller_roots(self._smaller_roots(inverse).T)
            blocks -= rest @ _sandwich_blocks(self.moments.cross, k, rest.shape[1]) @ rest.mT
        return [2 * blocks.sum(axis=0) @ self.roots[0], *smaller]


def cholesky(matrix: np.ndarray) -> np.ndarray:
    """The lower root. LAPACK is called directly: at these sizes the wrappers' checks dominate."""
    lower, failed = lapack.dpotrf(matrix, lower=True)
    if failed:
        raise np.linalg.LinAlgError("the matrix is not positive definite")
    return lower


def invert(lower: np.ndarray) -> np.ndarray:
    """The inverse of `lower @ lower.T`."""
    half = lapack.dpotri(lower, lower=True)[0]
    inverse = np.add(half, half.T, order="C")
    np.einsum("ii->i", inverse)[...] /= 2
    return inverse


def _blockwise(blocks: np.ndarray, matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
    """A block-diagonal matrix times `matrix`. One (q, q) block stands for every level's."""
    q = blocks.shape[-1]
    if sparse.issparse(matrix):
        places = np.arange(len(blocks) + 1)
        return sparse.bsr_array((blocks, places[:-1], places)).tocsr() @ matrix
    if q == 1:
        return np.multiply(blocks.reshape(-1, 1), matrix, order="C")
    return (blocks @ matrix.reshape(-1, q, matrix.shape[1])).reshape(matrix.shape)


def _sandwich_blocks(cross: np.ndarray | sparse.csr_array, k: np.ndarray, q: int) -> np.ndarray:
    """The (q, q) diagonal blocks of `cross @ k @ cross.T`."""
    width = cross.shape[1]
    parts = []
    for levels in chunks(cross.shape[0] // q, q * width):
        rows = cross[levels.start * q : levels.stop * q]
        left = (rows @ k).reshape(-1, q, width)
        right = (rows if isinstance(rows, np.ndarray) else rows.toarray()).reshape(-1, q, width)
        parts.append(np.einsum("laj,lbj->lab", left, right))
    return np.concatenate(parts)
