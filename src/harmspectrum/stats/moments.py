"""The sums that a mixed model's likelihood needs. After this, nothing reads the rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

# Above this share of filled cells, dense products with the cross table beat sparse ones.
DENSE_ABOVE = 0.08
CELLS_IN_A_CHUNK = 2_000_000


@dataclass(frozen=True)
class Moments:
    """Cross-products of W = [X y] and of each grouping factor's design Z.

    The largest factor is first. Z has a column for each of a level's q random terms, level after
    level. Z₂ stands for the designs of all the other factors, side by side.
    """

    n: int
    gram: np.ndarray  # W'W
    blocks: tuple[np.ndarray, ...]  # the diagonal blocks of each Z'Z: (levels, q, q)
    sums: tuple[np.ndarray, ...]  # each Z'W
    cross: np.ndarray | sparse.csr_array | None  # Z₁'Z₂
    among_smaller: sparse.coo_array | None  # Z₂'Z₂, if Z₂ holds several factors

    def select(self, columns: Sequence[int]) -> "Moments":
        """The moments of some columns of W."""
        sums = tuple(each[:, columns] for each in self.sums)
        return replace(self, gram=self.gram[np.ix_(columns, columns)], sums=sums)

    def combine(self, weights: np.ndarray) -> "Moments":
        """The moments of the one column W @ weights."""
        sums = tuple(each @ weights[:, None] for each in self.sums)
        return replace(self, gram=np.array([[weights @ self.gram @ weights]]), sums=sums)

    def divide(self, scale: np.ndarray) -> "Moments":
        """The moments of W / scale."""
        sums = tuple(each / scale for each in self.sums)
        return replace(self, gram=self.gram / np.outer(scale, scale), sums=sums)


def chunks(n: int, width: int) -> list[slice]:
    """Slices of `n` rows, each small enough to hold `width` columns of."""
    step = max(1, CELLS_IN_A_CHUNK // width)
    return [slice(start, start + step) for start in range(0, n, step)]


def accumulate(
    rows_of_w: Callable[[slice], np.ndarray],
    shape: tuple[int, int],
    factors: Sequence[tuple[np.ndarray, np.ndarray]],
) -> Moments:
    """Each factor is its rows' level codes and their (n, q) random terms. W is never whole."""
    n, width = shape
    designs = [_random_design(codes, terms) for codes, terms in factors]
    gram = np.zeros((width, width))
    sums = [np.zeros((z.shape[1], width)) for z in designs]
    for rows in chunks(n, width):
        w = np.ascontiguousarray(rows_of_w(rows))
        gram += w.T @ w
        for total, z in zip(sums, designs, strict=True):
            total += (z if len(w) == n else z[rows]).T @ w
    blocks = tuple(
        (z.T @ terms).reshape(-1, terms.shape[1], terms.shape[1])
        for z, (_, terms) in zip(designs, factors, strict=True)
    )
    cross = among_smaller = None
    if len(designs) >= 2:
        smaller = designs[1]
        if len(designs) > 2:
            smaller = sparse.hstack(designs[1:], format="csr")
            among_smaller = sparse.coo_array(smaller.T @ smaller)
        cross = sparse.csr_array(designs[0].T @ smaller)
        if cross.nnz > DENSE_ABOVE * cross.shape[0] * cross.shape[1]:
            cross = cross.toarray()
    return Moments(n, gram, blocks, tuple(sums), cross, among_smaller)


def _random_design(codes: np.ndarray, terms: np.ndarray) -> sparse.csr_array:
    n, q = terms.shape
    columns = (codes[:, None] * q + np.arange(q)).ravel()
    starts = np.arange(0, n * q + 1, q)
    return sparse.csr_array((terms.ravel(), columns, starts), shape=(n, (codes.max() + 1) * q))
