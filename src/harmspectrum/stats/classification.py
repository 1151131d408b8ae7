"""The scores of a classifier, and the calibration of its probabilities."""

import numpy as np

from harmspectrum.stats.correlation import ranks
from harmspectrum.stats.ratios import ratio


def f1_terms(truth: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each flag adds above and below the line of F1 = 2 TP / (2 TP + FP + FN)."""
    return 2 * (truth & predicted).astype(np.int8), truth.astype(np.int8) + predicted


def phi(n: np.ndarray, first: np.ndarray, second: np.ndarray, both: np.ndarray) -> np.ndarray:
    """Pearson's correlation of two flags, from counts. NaN when either never varies."""
    return ratio(n * both - first * second, np.sqrt(first * (n - first) * second * (n - second)))


def auc(predicted: np.ndarray, present: np.ndarray) -> np.ndarray:
    """For each column, Mann and Whitney's U over the number of pairs."""
    positives = present.sum(axis=0)
    u = (ranks(predicted) * present).sum(axis=0) - positives * (positives + 1) / 2
    return u / (positives * (len(present) - positives))


def logistic(log_odds: np.ndarray) -> np.ndarray:
    """Probabilities, never exactly zero."""
    return 1 / (1 + np.exp(-np.maximum(log_odds, -700)))


def platt_scaling(scores: np.ndarray, present: np.ndarray) -> tuple[float, float]:
    """The a and b for which logistic(a + b * score) is the probability of presence."""
    positives, negatives = present.sum(), (1 - present).sum()
    # Platt's softened labels keep the fit finite when the scores separate the classes.
    labels = np.where(present == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    terms = np.stack([np.ones_like(scores), scores])
    fitted = np.zeros(2)
    for _ in range(100):
        chance = logistic(fitted @ terms)
        curvature = (terms * chance * (1 - chance)) @ terms.T
        step = np.linalg.solve(curvature, terms @ (labels - chance))
        fitted += step
        if np.abs(step).max() < 1e-9:
            return float(fitted[0]), float(fitted[1])
    raise ArithmeticError("Platt's scaling did not converge.")
