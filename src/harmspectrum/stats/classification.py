"""The scores of a classifier, and the calibration of its probabilities."""

import numpy as np

from harmspectrum.stats.ratios import ratio


def f1_terms(truth: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each flag adds above and below the line of F1 = 2 TP / (2 TP + FP + FN).

    Sums of these give every resample's F1 at once, far faster than scikit-learn's `f1_score`.
    """
    return 2 * (truth & predicted).astype(np.int8), truth.astype(np.int8) + predicted


def phi(n: np.ndarray, first: np.ndarray, second: np.ndarray, both: np.ndarray) -> np.ndarray:
    """Pearson's correlation of two flags, from counts. NaN when either never varies."""
    return ratio(n * both - first * second, np.sqrt(first * (n - first) * second * (n - second)))


def logistic(log_odds: np.ndarray) -> np.ndarray:
    """Probabilities, never exactly zero."""
    return 1 / (1 + np.exp(-np.maximum(log_odds, -700)))


def platt_scaling(scores: np.ndarray, present: np.ndarray) -> tuple[float, float]:
    """The a and b for which logistic(a + b * score) is the probability of presence."""
    # Imported here, or every script that only applies a classifier would wait for it.
    from sklearn.linear_model import LogisticRegression

    positives, negatives = present.sum(), (1 - present).sum()
    # Platt's softened labels keep the fit finite when the scores separate the classes.
    labels = np.where(present == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    # A softened label is a present and an absent case, weighted by their shares.
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(
        np.tile(scores, 2)[:, None], np.repeat([1, 0], len(scores)), np.append(labels, 1 - labels)
    )
    return fit.intercept_.item(), fit.coef_.item()
