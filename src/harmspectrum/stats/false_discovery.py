"""Benjamini and Hochberg's false-discovery correction."""

import numpy as np


def q_values(p_values: np.ndarray, n_tests: int | None = None) -> np.ndarray:
    """`n_tests` counts also the tests that were considered and not run, as if their p were 1."""
    order = np.argsort(p_values)
    scaled = p_values[order] * (n_tests or len(p_values)) / np.arange(1, len(p_values) + 1)
    q = np.empty(len(p_values))
    q[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return q
