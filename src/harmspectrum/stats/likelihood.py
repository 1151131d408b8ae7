"""The profiled deviance of a linear mixed model, its gradient, and its minimum.

The parameters θ are the entries of each factor's Λ, as in lme4. The deviance does not change when
a column of Λ changes sign, so θ needs no bounds, and a zero variance is an ordinary minimum.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from harmspectrum.stats.covariance import Whitened, cholesky, invert
from harmspectrum.stats.moments import Moments

# Past this ratio of a group's SD to the residual SD, rounding swamps the residual sum of squares.
LARGEST_THETA = 1e5


class Profile:
    """The model at one θ, with the coefficients and the residual variance at their best."""

    def __init__(self, moments: Moments, theta: np.ndarray, reml: bool) -> None:
        self.moments, self.theta, self.reml = moments, theta, reml
        self.roots = roots_of(moments, theta)
        self.whitened = Whitened(moments, self.roots)
        p = len(moments.gram) - 1
        self.dof = moments.n - p if reml else moments.n
        # One Cholesky root of [X y]'V⁻¹[X y] holds the whole generalised least-squares fit.
        self._lower = cholesky(self.whitened.gram)
        diagonal = self._lower.diagonal()
        self.variance = diagonal[-1] ** 2 / self.dof
        self.deviance = self.whitened.log_det + self.dof * (1 + np.log(2 * np.pi * self.variance))
        if reml:
            self.deviance += 2 * np.log(diagonal[:-1]).sum()

    @cached_property
    def residual_weights(self) -> np.ndarray:
        """(-β, 1): the residuals are W times this."""
        last = np.zeros(len(self._lower))
        last[-1] = self._lower[-1, -1]
        return lapack.dtrtrs(self._lower, last, lower=True, trans=1)[0]

    @property
    def beta(self) -> np.ndarray:
        return -self.residual_weights[:-1]

    @cached_property
    def beta_covariance(self) -> np.ndarray:
        return self.variance * invert(self._lower[:-1, :-1])

    @cached_property
    def gradient(self) -> np.ndarray:
        weights = self.residual_weights[:, None] / np.sqrt(self.variance)
        if self.reml:
            inverse_root = lapack.dtrtri(self._lower, lower=True)[0].T
            weights = np.hstack([inverse_root[:, :-1], weights])
        parts = zip(
            self.whitened.log_det_slopes(), self.whitened.scores(weights), self.roots, strict=True
        )
        slopes = [
            slope - 2 * np.einsum("lak,lbk->ab", scores, scores) @ root
            for slope, scores, root in parts
        ]
        return np.concatenate([slope[_triangle(len(slope))] for slope in slopes])

    def effects(self) -> list[np.ndarray]:
        """The predicted random effects of each factor, as (levels, q)."""
        scores = self.whitened.scores(self.residual_weights[:, None])
        return [s[..., 0] @ root @ root.T for s, root in zip(scores, self.roots, strict=True)]


@cache
def _triangle(q: int) -> np.ndarray:
    return np.tri(q, dtype=bool)


def roots_of(moments: Moments, theta: np.ndarray) -> list[np.ndarray]:
    roots, used = [], 0
    for blocks in moments.blocks:
        q = blocks.shape[1]
        root = np.zeros((q, q))
        root[_triangle(q)] = theta[used : (used := used + q * (q + 1) // 2)]
        roots.append(root)
    return roots


def minimise(moments: Moments, reml: bool, start: np.ndarray | None = None) -> Profile:
    """The model at the θ of least deviance."""
    if not moments.blocks:
        return Profile(moments, np.empty(0), reml)
    # Zero is always a stationary point, so no search may start there.
    start = _first_guess(moments) if start is None else np.where(abs(start) < 0.01, 0.01, start)
    # The search runs on asinh(θ / 0.1), which is θ near zero and log θ beyond, in units in which
    # the deviance has a curvature near 1.
    unit = np.concatenate(
        [np.full(_triangle(b.shape[1]).sum(), (3 * len(b)) ** -0.5) for b in moments.blocks]
    )
    knee = 0.1
    seen: list[Profile] = []  # the best so far

    def objective(u: np.ndarray) -> tuple[float, np.ndarray]:
        try:
            profile = Profile(moments, knee * np.sinh(u * unit), reml)
        except np.linalg.LinAlgError:
            if not seen:
                raise
            return seen[0].deviance + moments.n, np.zeros_like(u)
        if not seen or profile.deviance <= seen[0].deviance:
            seen[:] = [profile]
        return profile.deviance, profile.gradient * knee * np.cosh(u * unit) * unit

    limit = np.arcsinh(LARGEST_THETA / knee) / unit
    minimize(
        objective,
        np.arcsinh(start / knee) / unit,
        jac=True,
        method="L-BFGS-B",
        bounds=np.column_stack([-limit, limit]),
        options={"gtol": 5e-5, "ftol": 1e-14, "maxiter": 300, "maxcor": 20},
    )
    return _with_exact_zeros(seen[0])


def _first_guess(moments: Moments) -> np.ndarray:
    """Method-of-moments variances of the least-squares residuals."""
    plain = Profile(replace(moments, blocks=()), np.empty(0), reml=False)
    shares = []
    for blocks, sums in zip(moments.blocks, moments.sums, strict=True):
        totals = sums[:: blocks.shape[1]] @ plain.residual_weights
        between = (totals**2 / blocks[:, 0, 0]).sum() / plain.variance
        shares.append(max((between - len(blocks)) / (moments.n - len(blocks)), 0.005))
    rest = max(1 - sum(shares), 0.01)
    guesses = []
    for blocks, share in zip(moments.blocks, shares, strict=True):
        q = blocks.shape[1]
        root = np.sqrt(share / rest) * np.diag([1] + [0.3] * (q - 1))
        guesses.append(root[_triangle(q)])
    return np.concatenate(guesses)


def _with_exact_zeros(profile: Profile) -> Profile:
    tiny = abs(profile.theta) < 1e-3
    if not tiny.any():
        return profile
    exact = Profile(profile.moments, np.where(tiny, 0, profile.theta), profile.reml)
    return exact if exact.deviance < profile.deviance + 1e-7 else profile


@dataclass(frozen=True)
class Curvature:
    """How the deviance and the coefficients' variances change around a minimum."""

    converged: bool
    theta_covariance: np.ndarray
    variance_slopes: np.ndarray  # (θ, coefficients, coefficients): derivatives of Var(β)


def curvature(profile: Profile) -> Curvature:
    """Central differences of the exact gradient."""
    k, p = len(profile.theta), len(profile.beta)
    if not k:
        return Curvature(True, np.empty((0, 0)), np.empty((0, p, p)))
    size = np.maximum(abs(profile.theta), 0.1)
    hessian, variance_slopes = np.empty((k, k)), np.empty((k, p, p))
    for j, step in enumerate(np.diag(1e-3 * size)):
        up, down = (
            Profile(profile.moments, profile.theta + sign * step, profile.reml) for sign in (1, -1)
        )
        hessian[j] = (up.gradient - down.gradient) / (2 * step[j])
        variance_slopes[j] = (up.beta_covariance - down.beta_covariance) / (2 * step[j])
    values, vectors = np.linalg.eigh((hessian + hessian.T) / 2 * np.outer(size, size))
    # The data say nothing along a flat direction. With slopes that is harmless: a correlation may
    # have no variance to act on. Otherwise a variance cannot be told from something else.
    curved = values > 1e-5
    directions = size[:, None] * vectors[:, curved]
    inverse = (directions / values[curved]) @ directions.T
    gradient = profile.gradient
    converged = (
        gradient @ inverse @ gradient < 1e-4
        and abs((gradient * size) @ vectors[:, ~curved]).sum() < 1e-2
        and values.min() > -1e-2
        and (curved.all() or k > len(profile.roots))
    )
    return Curvature(bool(converged), 2 * inverse, variance_slopes)


def satterthwaite(
    covariance: np.ndarray, dof: int, around: Curvature, contrasts: np.ndarray
) -> np.ndarray:
    """Degrees of freedom for each row of `contrasts`: 2 over the variance of log Var(c'β).

    Profiling makes the residual variance orthogonal to θ, so its part, 2 / dof, simply adds.
    """
    variances = (contrasts @ covariance * contrasts).sum(axis=-1)
    slopes = (contrasts @ around.variance_slopes * contrasts).sum(axis=-1) / variances
    return 2 / (2 / dof + (around.theta_covariance @ slopes * slopes).sum(axis=0))
