"""What the raters as a group make of each item."""

import numpy as np

from harmspectrum.analyses.benchmark.gaussian_process import conditional_means, likelihood_weights

# Kernel weights are fitted on at most this many items, as each step costs their cube.
MOST_TUNED = 300
# The number of ratings that the prediction from an item's text and features is worth.
PRIOR_RATINGS = 2


def leniencies(known: np.ndarray) -> np.ndarray:
    """Return each rater's shift, as a column. Their mean would mislead if they drew mild items."""
    rated = np.isfinite(known)
    shift = np.zeros((len(known), 1))
    for _ in range(3):
        item = np.nanmean(known - shift, axis=0)
        shift = np.nansum(known - item, axis=1, keepdims=True) / (rated.sum(1, keepdims=True) + 1)
    return shift


def most_rated(known: np.ndarray) -> np.ndarray:
    return np.argsort(-np.isfinite(known).sum(axis=0), kind="stable")[:MOST_TUNED]


def expected_means(known: np.ndarray, kernels: np.ndarray) -> np.ndarray:
    """Predict each item's mean rating from the other known items, by a Gaussian process."""
    means, n = np.nanmean(known, axis=0), known.shape[1]
    sampling = 1 / np.isfinite(known).sum(axis=0)
    tuned = most_rated(known)
    noises = [np.eye(len(tuned)), np.diag(sampling[tuned])]
    *weights, noise, sampling_noise = likelihood_weights(
        np.concatenate([kernels[:, tuned[:, None], tuned], noises]), means[tuned]
    )
    covariance = np.tensordot(weights, kernels, 1) + 1
    covariance[range(n), range(n)] += noise + sampling_noise * sampling
    return means.mean() + conditional_means(covariance, means - means.mean())


def consensus_of_others(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Return, for each rater and item, the others' mean, shrunk toward the `expected` one."""
    total, count = _sum_of_others(np.nan_to_num(seen)), _sum_of_others(np.isfinite(seen))
    return (total + PRIOR_RATINGS * expected) / (count + PRIOR_RATINGS)


def _sum_of_others(rows: np.ndarray) -> np.ndarray:
    """Add the rows above and below each row. Subtracting it from the total would leak it.

    Rounding would leave a trace of the row's own value.
    """
    total = np.zeros(rows.shape)
    total[1:] += np.cumsum(rows[:-1], axis=0)
    total[:-1] += np.cumsum(rows[:0:-1], axis=0)[::-1]
    return total
