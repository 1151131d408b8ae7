"""Our predictor: the consensus, plus a rater's own departure from it, on the rater's own scale."""

import numpy as np

from harmspectrum.analyses.benchmark.consensus import (
    consensus_of_others,
    expected_means,
    leniencies,
    most_rated,
)
from harmspectrum.analyses.benchmark.gaussian_process import conditional_means, moment_weights

# On the scale of the ratings. The wider, the nearer a prediction stays to the rater's median.
WIDTHS = (0.08, 0.15, 0.25)
VARIANTS = ("consensus", "mean", *(f"quantile_{width}" for width in WIDTHS), "similar_median")
# Fewer ratings than this do not show how a rater uses the scale.
FEWEST_FOR_SCALE = 5
# The variance of what like-minded raters share, relative to that of the kernels and the noise.
PEER_SHARE = 0.25
# For `similar_median`: a width on the consensus, and the log weight of perfectly alike items.
NEAR, ALIKE = 0.12, 10


def variants(
    known: np.ndarray, wanted: np.ndarray, kernels: np.ndarray, peers: np.ndarray | None
) -> np.ndarray:
    """Predict a row for each of `VARIANTS`, and a column for each true cell of `wanted`.

    The columns go rater by rater.

    `known` is raters by n aligned items, and `wanted` is raters by new items. Each kernel has a row
    for every aligned and then new item, and a column for every aligned one. `peers` holds ratings
    of the new items: nothing is fitted on them, and a rater's own row is hidden from that rater.
    """
    n = known.shape[1]
    seen = np.hstack([known, np.full(wanted.shape, np.nan) if peers is None else peers])
    seen -= leniencies(known)
    consensus = consensus_of_others(seen, expected_means(seen[:, :n], kernels))
    departures, centre = known - consensus[:, :n], consensus[:, :n].mean()

    tuned = most_rated(known)
    harm = consensus[:, tuned].mean(axis=0) - centre
    own_terms = [np.ones((len(tuned),) * 2), np.outer(harm, harm), np.eye(len(tuned))]
    *weights, shift, slope, noise = moment_weights(
        np.concatenate([kernels[:, tuned[:, None], tuned], own_terms]), departures[:, tuned]
    )
    taste, spread = np.tensordot(weights, kernels, 1), sum(weights) + noise + 1e-6
    # Moments can leave no noise at all, and then repeated items would make a solve singular.
    noise = max(noise, spread / 10)

    columns = [np.empty((len(VARIANTS), 0))]
    for rater in np.flatnonzero(wanted.any(axis=1)).tolist():
        rated = np.flatnonzero(np.isfinite(known[rater]))
        items, m = np.concatenate([rated, n + np.flatnonzero(wanted[rater])]), len(rated)
        group, alike = consensus[rater, items], taste[items][:, rated]
        if peers is not None and m:
            alike += PEER_SHARE * spread * _peer_kernel(seen[:, items] - group, rater, m)
        covariance = shift + slope * np.outer(group - centre, group[:m] - centre) + alike
        covariance[range(m), range(m)] += noise
        mean = group + conditional_means(covariance, departures[rater, rated]) if m else group
        columns.append(_on_own_scale(known[rater, rated], group, mean, alike[m:] / spread))
    return np.hstack(columns).clip(0, 1)


def _peer_kernel(departures: np.ndarray, rater: int, m: int) -> np.ndarray:
    """Return a kernel in which items are alike if the same other raters dissent on them."""
    others = np.where(np.isnan(departures), 0, departures)
    others[rater] = 0
    kernel = others.T @ others[:, :m]
    return kernel / max(kernel.diagonal().mean(), 1e-6)


def _on_own_scale(
    ratings: np.ndarray, group: np.ndarray, mean: np.ndarray, alike: np.ndarray
) -> np.ndarray:
    """Predict a rater's median, not their mean, since absolute error is least at the median.

    For a rater who gives only 0s and 1s, the two are far apart.

    A `quantile` variant ranks a new item's mean among those of the rated items, and gives the
    rating of that rank. `similar_median` weights the ratings of like items of like consensus.
    """
    m = len(ratings)
    if m < FEWEST_FOR_SCALE:
        return np.array([group[m:], *[mean[m:]] * (len(VARIANTS) - 1)])
    order = np.argsort(ratings, kind="stable")
    above = np.tanh((mean[m:, None] - mean[:m]) / np.reshape(WIDTHS, (-1, 1, 1)))
    ranks = (m + above.sum(axis=2)) / 2
    quantiles = np.interp(ranks - 0.5, np.arange(m), ratings[order])

    closeness = ALIKE * alike - ((group[m:, None] - group[:m]) / NEAR) ** 2 / 2
    mass = np.exp(closeness - closeness.max(axis=1, keepdims=True))[:, order].cumsum(axis=1)
    median = ratings[order][(mass < mass[:, -1:] / 2).sum(axis=1)]
    return np.vstack([group[m:], mean[m:], quantiles, median])
