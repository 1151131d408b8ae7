"""Ridge regression that shrinks the weights toward a given direction, and not toward zero."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from harmspectrum.stats.classification import platt_scaling

Array = NDArray[np.float64]

# Wide on both sides for unit-length embeddings.
PENALTIES = np.logspace(-2, 2, 33)


@dataclass(frozen=True)
class Spectrum:
    """Centred embeddings and the eigenvectors of their Gram matrix, which solve every penalty."""

    mean: Array
    centred: Array
    eigenvalues: Array
    eigenvectors: Array

    @classmethod
    def of(cls, embeddings: Array) -> Self:
        mean = embeddings.mean(axis=0)
        centred = embeddings - mean
        return cls(mean, centred, *np.linalg.eigh(centred @ centred.T))


def directed_ridge(
    spectrum: Spectrum, targets: Array, directions: Array, *, log_odds: bool
) -> tuple[Array, Array]:
    """The intercept and slopes of each target. All targets share one penalty and one pull.

    With `log_odds`, the targets are 0 or 1, and the scores are calibrated on left-out rows.
    """
    penalty, pull = choose_shrinkage(spectrum, targets, directions)
    intercepts, slopes, left_out = ridge(spectrum, targets, penalty, pull * directions)
    if not log_odds:
        return intercepts, slopes
    shift, scale = platt_scaling(left_out.ravel(), targets.ravel())
    return shift + scale * intercepts, scale * slopes


def choose_shrinkage(spectrum: Spectrum, targets: Array, directions: Array) -> tuple[float, float]:
    """The penalty and the pull with the highest restricted likelihood.

    The model is y = a + X w + noise, with w ~ N(pull * direction, noise variance / penalty).
    """
    y = spectrum.eigenvectors.T @ (targets - targets.mean(axis=0))
    similarity = spectrum.eigenvectors.T @ (spectrum.centred @ directions)
    precision = 1 / (1 + spectrum.eigenvalues / PENALTIES[:, None])
    yy, ys, ss = (
        precision @ product.sum(axis=1) for product in (y * y, y * similarity, similarity**2)
    )
    pulls = np.divide(ys, ss, out=np.zeros_like(ss), where=ss > 0).clip(min=0)
    squares = np.maximum(yy - pulls * ys, np.finfo(float).tiny)
    best = np.argmin((len(y) - 1) * np.log(squares) - np.log(precision).sum(axis=1))
    return float(PENALTIES[best]), float(pulls[best])


def ridge(
    spectrum: Spectrum, targets: Array, penalty: float, prior: Array
) -> tuple[Array, Array, Array]:
    """Minimise |y - a - X w|² + penalty |w - prior|². Gives a, w and leave-one-out predictions."""
    unexplained = targets - targets.mean(axis=0) - spectrum.centred @ prior
    inverse = (spectrum.eigenvectors / (spectrum.eigenvalues + penalty)) @ spectrum.eigenvectors.T
    dual = inverse @ unexplained
    slopes = prior + spectrum.centred.T @ dual
    leverage = 1 - penalty * inverse.diagonal() + 1 / len(targets)
    left_out = targets - penalty * dual / (1 - leverage[:, None])
    return targets.mean(axis=0) - spectrum.mean @ slopes, slopes, left_out
