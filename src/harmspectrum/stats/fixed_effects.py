"""The two-way fixed-effects decomposition of variance."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsmr


def two_way_shares(y: np.ndarray, factors: Mapping[str, pd.Series]) -> dict[str, float]:
    """Each of two factors' share of the variance, then "shared" and "residual". They sum to 1.

    A factor's share is the fall in the residual sum of squares when it is added last, over the
    total. "shared" is what remains: zero in a balanced design, and of either sign otherwise.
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


def _indicators(labels: pd.Series) -> sparse.csr_array:
    """Columns of unit length, which makes the iterative solver converge in a few steps."""
    codes = pd.factorize(labels)[0]
    return sparse.csr_array((np.bincount(codes)[codes] ** -0.5, (np.arange(len(codes)), codes)))
