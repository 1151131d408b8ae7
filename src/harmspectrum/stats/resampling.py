"""Bootstrap intervals."""

from collections.abc import Callable

import numpy as np


def percentile_interval(
    statistic: Callable[[np.ndarray], float], n: int, rng: np.random.Generator, resamples: int
) -> tuple[float, float]:
    """The 95% interval of `statistic`, which takes the positions of `n` resampled units.

    A resample on which the statistic is undefined is left out.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        values = np.array([statistic(rng.integers(n, size=n)) for _ in range(resamples)])
    values = values[np.isfinite(values)]
    low, high = np.quantile(values, [0.025, 0.975]) if len(values) else (np.nan, np.nan)
    return float(low), float(high)
