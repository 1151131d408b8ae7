"""Weights for the personalised variants, by cross-validation inside an alignment set."""

import numpy as np

from harmspectrum.analyses.benchmark.personalised import variants

FOLDS = 5
# Weights are multiples of one over this, which is as fine as the folds can tell them apart.
STEPS = 10


def cross_validate(
    known: np.ndarray,
    kernels: np.ndarray,
    aligned: np.ndarray,
    rng: np.random.Generator,
    *,
    peers: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each variant's error, then the blend's, and the weights. Each fold refits all.

    `aligned` gives the place in the kernels of each column of `known`.
    """
    fold = rng.permutation(known.shape[1]) % FOLDS
    residuals, raters = [], []
    for k in np.unique(fold):
        kept, held = np.flatnonzero(fold != k), np.flatnonzero(fold == k)
        truth = known[:, held]
        wanted = np.isfinite(truth)
        guesses = variants(
            known[:, kept],
            wanted,
            blocks(kernels, aligned[kept], aligned[held]),
            truth if peers else None,
        )
        residuals.append(guesses - truth[wanted])
        raters.append(np.nonzero(wanted)[0])
    residual, share = np.hstack(residuals), equal_shares(np.concatenate(raters))
    weights = greedy_weights(residual, share)
    return np.abs(np.vstack([residual, weights @ residual])) @ share, weights


def greedy_weights(residuals: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Add, again and again, the row that most lowers the absolute error of the average."""
    picks = np.zeros(len(residuals))
    for _ in range(STEPS):
        picks[np.argmin(np.abs(picks @ residuals + residuals) @ share)] += 1
    return picks / STEPS


def equal_shares(raters: np.ndarray) -> np.ndarray:
    """Weight the ratings so that every rater counts alike, as in the final score."""
    share = 1 / np.bincount(raters)[raters]
    return share / share.sum()


def blocks(kernels: np.ndarray, aligned: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Return the parts of the kernels that `variants` takes."""
    rows = np.concatenate([aligned, new])
    cut = np.empty((len(kernels), len(rows), len(aligned)))
    for part, kernel in zip(cut, kernels, strict=True):
        part[:] = kernel[rows][:, aligned]
    return cut
