"""Gaussian processes whose covariance is a weighted sum of kernels."""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize, nnls

# Of each log weight, around equal shares. A hundred items say little about eight weights.
PRIOR_PRECISION = 0.5


def conditional_means(covariance: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Predict each of the n known values from the other n - 1, then the unknown ones from all.

    `covariance` has a column for each known value, and a row for each known and then unknown one.
    """
    n = len(y)
    precision, _ = _inverse(covariance[:n])
    alpha = precision @ y
    return np.concatenate([y - alpha / precision.diagonal(), covariance[n:] @ alpha])


def likelihood_weights(kernels: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the posterior mode of the kernels' weights, as shares of the variance of `y`."""
    y = (y - y.mean()) / max(y.std(), 1e-9)
    prior = np.full(len(kernels), -np.log(len(kernels)))

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights, away = np.exp(logs), logs - prior
        # The added constant stands for the unknown mean.
        precision, log_det = _inverse(np.tensordot(weights, kernels, 1) + 1)
        alpha = precision @ y
        slope = weights * np.tensordot(kernels, precision - np.outer(alpha, alpha), 2)
        return (
            (y @ alpha + log_det + PRIOR_PRECISION * away @ away) / 2,
            slope / 2 + PRIOR_PRECISION * away,
        )

    bounds = [(-9, 4)] * len(kernels)
    best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-5)
    return np.exp(best.x)


def moment_weights(kernels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Return the non-negative weights that best fit the products of two values in one row.

    The rows are independent draws with gaps. Unlike a likelihood, this needs no solve for each.
    """
    present, values = np.isfinite(rows).astype(float), np.nan_to_num(rows)
    pairs, products = (present.T @ present).ravel(), (values.T @ values).ravel()
    root = np.sqrt(pairs)
    design = kernels.reshape(len(kernels), -1) * root
    return nnls(design.T, products / np.maximum(root, 1), maxiter=1000)[0]


def _inverse(matrix: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the inverse and the log determinant. Cholesky takes a third of the time of `inv`."""
    factor, failed = lapack.dpotrf(matrix, lower=True)
    if failed:
        raise np.linalg.LinAlgError("A covariance is not positive definite.")
    root, _ = lapack.dtrtri(factor, lower=True)
    return root.T @ root, 2 * np.log(factor.diagonal()).sum()
