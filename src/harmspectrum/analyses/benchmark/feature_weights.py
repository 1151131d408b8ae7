"""The paper's method: a weighted sum of an item's features, fitted on the alignment set."""

import numpy as np

# Per feature, so that the same grid suits any number of them.
PENALTIES = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


def ridge(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each of `PENALTIES`, the predictions for `new` and the leave-one-out error.

    It runs for every rater and split, and scikit-learn's `RidgeCV` takes twice as long.
    """
    centre = x.mean(axis=0)
    u, s, vt = np.linalg.svd(x - centre, full_matrices=False)
    gain = s / (s**2 + x.shape[1] * np.array(PENALTIES)[:, None])
    scores = u.T @ (y - y.mean())
    fitted, leverage = y.mean() + (gain * s * scores) @ u.T, 1 / len(y) + (gain * s) @ u.T**2
    left_out = y - (y - fitted) / (1 - leverage)
    predictions = y.mean() + (gain * scores) @ vt @ (new - centre).T
    return predictions.clip(0, 1), np.abs(left_out.clip(0, 1) - y).mean(axis=1)


def aggregated(known: np.ndarray, x: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Predict with weights fitted to the mean ratings, and return each penalty's error on them."""
    predictions, errors = ridge(x, np.nanmean(known, axis=0), new)
    return predictions[errors.argmin()], errors


def individual(known: np.ndarray, x: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Predict with weights for each rater, under the one penalty that is best over all raters.

    A rater with fewer than two alignment ratings gets the aggregated weights.
    """
    fallback, fallback_errors = aggregated(known, x, new)
    rated = np.isfinite(known)
    fits = {
        rater: ridge(x[rated[rater]], known[rater, rated[rater]], new)
        for rater in np.flatnonzero(rated.sum(axis=1) >= 2)
    }
    errors = np.mean([error for _, error in fits.values()], axis=0) if fits else fallback_errors
    predictions = np.tile(fallback, (len(known), 1))
    for rater, (own, _) in fits.items():
        predictions[rater] = own[errors.argmin()]
    return predictions, errors
