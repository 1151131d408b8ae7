"""The Laplace approximation to a mixed model's likelihood, its exact gradient, and its maximum.

The parameters are the coefficients, the family's shape and each factor's SD, in that order. The
loss is half the deviance. As in the linear model it does not change with the sign of an SD, so a
zero variance is an ordinary minimum.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from harmspectrum.stats.families import Losses, Steps
from harmspectrum.stats.weighted import Equations, Layout

# A direction with less curvature than this is one that the data do not bound. With orthonormal
# predictors, it stands for a standard error of 100 logits.
FLAT_BELOW = 1e-4
MOST_ITERATIONS = 100
# A trial step that raises one of these went too far, and is shortened.
TOO_FAR = (FloatingPointError, np.linalg.LinAlgError)


@dataclass(frozen=True)
class Model:
    family: Steps
    x: np.ndarray  # (coefficients, rows), uncorrelated and with a mean square of 1
    layout: Layout

    def fixed_gradient(self, losses: Losses) -> np.ndarray:
        """Differentiate the rows' loss in the coefficients and the shape."""
        zero = np.zeros(1)
        return np.concatenate([self.x @ losses.slope, losses.shape_gradient(zero, zero)])


def _curvature(x: np.ndarray, losses: Losses) -> tuple[np.ndarray, np.ndarray]:
    """The Hessian of the rows' loss in x's coefficients and the shape, and those of each slope."""
    mixed, own = losses.shape_curvature()
    slopes = np.vstack([x * losses.weight, mixed])
    top = x @ slopes.T
    return np.vstack([top, np.hstack([top[:, len(x) :].T, own])]), slopes


class Point:
    """The model at some parameters, with the random effects at their mode."""

    equations: Equations
    _step: np.ndarray  # Newton's next step towards the mode, which was too small to take

    def __init__(
        self, model: Model, parameters: np.ndarray, near: "Point | None", tolerance: float = 1e-5
    ) -> None:
        self.model, self.parameters = model, parameters
        layout, p, k = model.layout, len(model.x), len(parameters) - model.layout.n_factors
        self._offset, self._shape = parameters[:p] @ model.x, parameters[p:k]
        self.sds = np.append(parameters[k:], np.zeros(2 - layout.n_factors))
        self._find_mode(near, tolerance)

        # The log determinant depends on the parameters through the weights, and those depend on
        # the mode. One more solution carries that through the mode for all parameters at once.
        losses, equations = self.losses, self.equations
        by_weight, by_sd = equations.log_det_slopes()
        by_eta = by_weight * losses.bend / 2
        pull = layout.gather(by_eta, self.sds)
        # The step that was left untaken corrects the loss and the gradient to first order.
        moved = self._step - equations.solve(pull)
        self.loss = self._penalised + equations.log_det / 2 + pull @ self._step
        shift = layout.spread(moved, self.sds)
        rows = losses.slope + by_eta + losses.weight * shift
        levels = layout.sums(rows) * self.effects + self._slope_sums * moved
        by_sd = by_sd / 2 + [levels[span].sum() for span in layout.spans]
        self.gradient = np.concatenate(
            [model.x @ rows, losses.shape_gradient(shift, by_weight / 2), by_sd[: layout.n_factors]]
        )

    def _find_mode(self, near: "Point | None", tolerance: float) -> None:
        """Newton's method. Its first step borrows the factored equations of a point nearby."""
        layout = self.model.layout
        self._move_to(np.zeros(sum(layout.shape)) if near is None else near.effects + near._step)
        if near is not None:
            self._descend(-near.equations.solve(self._score()))
        for _ in range(MOST_ITERATIONS):
            try:
                self.equations, exact = Equations(layout, self.losses.weight, self.sds), True
            except np.linalg.LinAlgError:  # far from the mode, a beta density's weights are < 0
                self.equations, exact = Equations(layout, abs(self.losses.weight), self.sds), False
            self._step = -self.equations.solve(self._score())
            if exact and abs(self._step).max() < tolerance:
                return
            self._descend(self._step)
        raise FloatingPointError("the random effects have no mode")

    def _move_to(self, effects: np.ndarray) -> None:
        eta = self._offset + self.model.layout.spread(effects, self.sds)
        self.effects, self.losses = effects, self.model.family.losses(eta, self._shape)
        self._penalised = self.losses.total + effects @ effects / 2

    def _score(self) -> np.ndarray:
        self._slope_sums = self.model.layout.sums(self.losses.slope)
        return self._slope_sums * np.repeat(self.sds, self.model.layout.shape) + self.effects

    def _descend(self, step: np.ndarray) -> None:
        start, before = self.effects, self._penalised
        for length in 0.5 ** np.arange(30):
            self._move_to(start + length * step)
            if self._penalised <= before + _rounding(before):
                return

    def information(self) -> np.ndarray:
        """Approximate the Hessian cheaply: weights held fixed, and average information for SDs."""
        layout, p, m = self.model.layout, len(self.model.x), self.model.layout.n_factors
        # To first order an SD is the coefficient of its factor's effects.
        effects = [layout.spread(self.effects, unit) for unit in np.eye(2)[:m]]
        hessian, slopes = _curvature(np.vstack([self.model.x, *effects]), self.losses)
        gathered = np.column_stack([layout.gather(each, self.sds) for each in slopes])
        hessian -= gathered.T @ self.equations.solve(gathered)
        order = np.r_[:p, p + m : len(hessian), p : p + m]
        hessian = hessian[np.ix_(order, order)]
        for j in range(len(hessian) - m, len(hessian)):
            hessian[j, j] *= 2
            hessian[j, j] += (
                max(self.gradient[j] / self.parameters[j], 0) if self.parameters[j] else 1
            )
        return hessian


def _rounding(loss: float) -> float:
    return 1e-12 * (1 + abs(loss))


def _whitening(hessian: np.ndarray) -> np.ndarray:
    """Return directions, as columns, in which the curvature is 1 or -1."""
    values, vectors = np.linalg.eigh(hessian)
    return vectors / np.sqrt(np.maximum(abs(values), 1e-15 * (1 + abs(values).max(initial=0))))


def without_effects(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Fit the coefficients and the shape alone. Return them, and the Hessian there.

    Where the predictors separate the ratings, Newton's method runs off until the loss is flat.
    """
    p = len(model.x)
    at = np.concatenate([np.zeros(p), model.family.start()])
    losses = model.family.losses(at[:p] @ model.x, at[p:])
    for _ in range(MOST_ITERATIONS):
        hessian, gradient = _curvature(model.x, losses)[0], model.fixed_gradient(losses)
        white = _whitening(hessian)
        step = -white @ (gradient @ white)
        if -gradient @ step < 1e-10:
            break
        for length in 0.5 ** np.arange(30):
            with suppress(*TOO_FAR):
                trial = at + length * step
                there = model.family.losses(trial[:p] @ model.x, trial[p:])
                if there.total <= losses.total + _rounding(losses.total):
                    at, losses = trial, there
                    break
        else:
            break
    return at, hessian


@dataclass(frozen=True)
class Optimum:
    parameters: np.ndarray  # the coefficients and the shape
    covariance: np.ndarray  # theirs, which allows for the estimation of the SDs
    unbounded: np.ndarray  # as columns, the directions in which they run off to infinity
    sds: np.ndarray
    effects: list[np.ndarray]
    deviance: float
    converged: bool


@np.errstate(over="raise", invalid="raise", divide="raise", under="ignore")
def maximise(model: Model) -> Optimum:
    """Find the parameters of greatest likelihood, and their covariance."""
    start, hessian = without_effects(model)
    k, m = len(start), model.layout.n_factors
    # Random effects cannot undo a separation. The search leaves those directions where they are,
    # far out, which fits the other parameters to the ratings that still say something.
    values, vectors = np.linalg.eigh(hessian)
    flat = values < FLAT_BELOW
    free = block_diag(vectors[:, ~flat], np.eye(m))
    point = Point(model, np.append(start, np.full(m, 0.8)), None)
    covariance, converged = np.full((k + m, k + m), np.nan), False
    with suppress(*TOO_FAR):
        for _ in range(3):
            point, white = _search(point, free)
            point = _with_exact_zeros(point)
            values, directions = _exact_curvature(point, white)
            steps = directions / np.sqrt(np.maximum(abs(values), 1e-8))
            slopes = point.gradient @ steps
            if converged := bool((values > 1e-4).all() and slopes @ slopes < 1e-6):
                covariance = steps @ steps.T
                break
            # This is a saddle, as zero is for an SD that should be larger, or not yet the bottom.
            escape = directions[:, values < 0].sum(axis=1)
            point = _line_search(point, escape - steps @ slopes) or point
    layout = model.layout
    # Where the terms predict every rating, nothing is left from which to estimate a variance.
    exhausted = flat.any() and abs(point.loss) < 1e-3
    return Optimum(
        parameters=point.parameters[:k],
        covariance=covariance[:k, :k],
        unbounded=vectors[:, flat],
        sds=np.full(m, np.nan) if exhausted else abs(point.sds[:m]),
        effects=[point.sds[j] * point.effects[layout.spans[j]] for j in range(m)],
        deviance=2 * float(point.loss),
        converged=converged,
    )


def _search(point: Point, free: np.ndarray) -> tuple[Point, np.ndarray]:
    """Run BFGS within the span of `free`. Return its end, and directions of unit curvature."""
    fresh = True
    for _ in range(MOST_ITERATIONS):
        if fresh:
            white = _whitening(free.T @ point.information() @ free)
            inverse = white @ white.T
        gradient = point.gradient @ free
        step = -inverse @ gradient
        if -gradient @ step < 1e-8 or not (found := _line_search(point, free @ step)):
            break
        # While the steps are long, the curvature changes faster than BFGS can learn it.
        fresh = fresh and point.loss - found.loss > 2
        step = (found.parameters - point.parameters) @ free
        change = found.gradient @ free - gradient
        if (bend := step @ change) > 0:
            keep = np.eye(len(step)) - np.outer(step, change) / bend
            inverse = keep @ inverse @ keep.T + np.outer(step, step) / bend
        elif not fresh:
            inverse *= 2
        point = found
    values, vectors = np.linalg.eigh(inverse)
    return point, free @ vectors * np.sqrt(abs(values))


def _line_search(point: Point, step: np.ndarray) -> Point | None:
    """Shorten a step until it lowers the loss."""
    # An SD may double, but not land on zero, which is a stationary point whatever the data say.
    sds = slice(len(step) - point.model.layout.n_factors, None)
    now, change = point.parameters[sds], step[sds]
    room = np.where(now * change < 0, 0.9 * abs(now), np.maximum(abs(now), 0.5))
    longest = (room / np.maximum(abs(change), 1e-300)).min(initial=1)
    for length in longest * 0.4 ** np.arange(12):
        with suppress(*TOO_FAR):
            trial = Point(point.model, point.parameters + length * step, point)
            if trial.loss < point.loss + 1e-4 * length * min(point.gradient @ step, 0):
                return trial
    return None


def _with_exact_zeros(point: Point) -> Point:
    """Set to zero each SD that gains nothing, and find the mode closely enough to differentiate."""
    for j in range(1, point.model.layout.n_factors + 1):
        if abs(point.parameters[-j]) < 0.02:
            parameters = point.parameters.copy()
            parameters[-j] = 0
            trial = Point(point.model, parameters, point)
            point = trial if trial.loss < point.loss + 1e-7 else point
    return Point(point.model, point.parameters, point, tolerance=1e-9)


def _exact_curvature(point: Point, white: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the Hessian's eigenvalues and directions, from differences of the exact gradient."""
    size = 1e-4
    changes = [
        Point(point.model, point.parameters + size * direction, point, 1e-8).gradient
        - point.gradient
        for direction in white.T
    ]
    hessian = np.reshape(changes, white.T.shape) @ white / size
    values, vectors = np.linalg.eigh((hessian + hessian.T) / 2)
    return values, white @ vectors
