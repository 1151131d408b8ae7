"""The two-way fixed-effects decomposition of variance."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import lsmr


def two_way_shares(y: np.ndarray, factors: Mapping[str, pd.Series]) -> dict[str, float]:
    """Return each of two factors' share of the variance, then "shared" and "residual".

    A factor's share is the fall in the residual sum of squares when it is added last, over the
    total. "shared" is what remains of 1: zero in a balanced design, and of either sign otherwise.
    statsmodels' `OLS` needs a dense column for each level, and is far slower.
    """
    (first, a), (second, b) = ((name, _indicators(each)) for name, each in factors.items())
    y = y - y.mean()
    total = y @ y

    def unexplained(design: sparse.csr_array) -> float:
        effects = lsmr(design, y, atol=1e-12, btol=1e-12, maxiter=10 * design.shape[1])[0]
        return float(((y - design @ effects) ** 2).sum() / total)

    both = unexplained(sparse.hstack([a, b], format="csr"))
    shares = {first: unexplained(b) - both, second: unexplained(a) - both}
    return {**shares, "shared": 1 - both - sum(shares.values()), "residual": both}


def chance_shares(factors: Mapping[str, pd.Series]) -> dict[str, float]:
    """Return the mean of `two_way_shares` over all shuffles of the values among the rows.

    That is each source's share of the degrees of freedom. Every part of the design that has no
    level in common with the rest costs both factors one.
    """
    (first, a), (second, b) = ((name, _indicators(each)) for name, each in factors.items())
    both = sparse.hstack([a, b], format="csr")
    parts = connected_components(both.T @ both, directed=False)[0]
    freedom = {first: a.shape[1] - parts, second: b.shape[1] - parts, "shared": parts - 1}
    shares = {source: df / (a.shape[0] - 1) for source, df in freedom.items()}
    return {**shares, "residual": 1 - sum(shares.values())}


def _indicators(labels: pd.Series) -> sparse.csr_array:
    """Return columns of unit length, on which the iterative solver converges in a few steps."""
    codes = pd.factorize(labels)[0]
    return sparse.csr_array((np.bincount(codes)[codes] ** -0.5, (np.arange(len(codes)), codes)))
