"""Benjamini and Hochberg's false-discovery correction."""

import numpy as np
from statsmodels.stats.multitest import multipletests


def q_values(p_values: np.ndarray, n_not_run: int = 0) -> np.ndarray:
    """Return q-values. `n_not_run` more tests were considered, and count as if their p were 1."""
    every = np.concatenate([p_values, np.ones(max(n_not_run, 0))])
    return multipletests(every, method="fdr_bh")[1][: len(p_values)]
