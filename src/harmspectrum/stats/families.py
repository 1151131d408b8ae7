"""The likelihood of each rating given its linear predictor η, for ratings that are not Gaussian.

Every family here cuts a logistic scale into steps, with P(y ≤ k) = logistic(cut k - η). A binary
rating has two steps. Kubinec's ordered beta has three, which are 0, anything between, and 1, and a
beta density within the middle one. A "loss" is a negative log-likelihood.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, expit, gammaln, logit

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.stats.columns import Column

FAMILIES = ("gaussian", "binary", "ordinal", "bounded")
# Each step adds a parameter. This admits every whole number from 0 to 100.
MOST_STEPS = 101


@dataclass(frozen=True)
class Piece:
    """One summand of each row's loss, which depends on η and on one shape parameter."""

    by_eta: tuple[np.ndarray, np.ndarray, np.ndarray]  # its first three derivatives in η
    parameter: np.ndarray  # which shape parameter each row uses
    # The derivatives in that parameter: of the loss, of its first two derivatives in η, and its
    # own second. `None` stands for a cut, which acts as -η does.
    by_shape: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray] | None = None


class Losses:
    """The total loss at some η and shape parameters, and each row's derivatives of it."""

    def __init__(
        self, total: float, pieces: list[Piece], gradient: np.ndarray, hessian: np.ndarray
    ) -> None:
        """`gradient` and `hessian` are those of the part that depends on the shape alone."""
        self.total, self._pieces, self._gradient, self._hessian = total, pieces, gradient, hessian
        self.slope, self.weight, self.bend = (
            sum(parts[1:], start=parts[0])
            for parts in zip(*(piece.by_eta for piece in pieces), strict=True)
        )

    def shape_gradient(self, of_slope: np.ndarray, of_weight: np.ndarray) -> np.ndarray:
        """Differentiate total + of_slope @ slope + of_weight @ weight in the shape parameters."""
        gradient = self._gradient.copy()
        for piece in self._pieces:
            loss, slope, weight = (piece.by_shape or piece.by_eta)[:3]
            rows = loss + of_slope * slope + of_weight * weight
            sums = np.bincount(piece.parameter, rows, len(gradient))
            gradient += sums if piece.by_shape else -sums
        return gradient

    def shape_curvature(self) -> tuple[np.ndarray, np.ndarray]:
        """Give the derivatives of `slope` in the shape, as (shape, rows), and the shape's own."""
        k, rows = len(self._gradient), np.arange(len(self.slope))
        mixed, own = np.zeros((k, len(rows))), np.zeros(k)
        for piece in self._pieces:
            weight = piece.by_eta[1]
            mixed[piece.parameter, rows] += piece.by_shape[1] if piece.by_shape else -weight
            own += np.bincount(piece.parameter, piece.by_shape[3] if piece.by_shape else weight, k)
        return mixed, self._hessian + np.diag(own)


class Steps:
    """The cumulative logit model. Its shape parameters are the cuts, which stand for an intercept.

    The chance of a step is that of falling below its upper cut, times that of falling above its
    lower cut, times 1 - exp(lower - upper). So the loss is a sum of two logistic ones.
    """

    has_intercept = False

    def __init__(self, step: np.ndarray) -> None:
        """`step` numbers each row's step from 0, and uses every number."""
        self.counts = np.bincount(step)
        self.n_cuts = top = len(self.counts) - 1
        # A side is each row's sign, its cut, and whether it counts. An end step has only one.
        self._sides: list[tuple[np.ndarray | float, np.ndarray, np.ndarray | None]] = []
        if top >= 1:
            self._sides.append((np.where(step < top, 1.0, -1.0), np.minimum(step, top - 1), None))
        if top >= 2:
            self._sides.append((-1.0, np.maximum(step - 1, 0), 1.0 * ((step > 0) & (step < top))))

    def start(self) -> np.ndarray:
        return logit(self.counts.cumsum()[:-1] / self.counts.sum())

    def losses(self, eta: np.ndarray, shape: np.ndarray) -> Losses:
        return Losses(*self._parts(eta, shape))

    def _parts(
        self, eta: np.ndarray, shape: np.ndarray
    ) -> tuple[float, list[Piece], np.ndarray, np.ndarray]:
        differences = np.diff(np.eye(len(shape))[: self.n_cuts], axis=0)
        gaps, counts = np.minimum(differences @ shape, 100), self.counts[1:-1]
        if (gaps <= 0).any():
            raise FloatingPointError("the cuts are out of order")
        total, pull = -counts @ np.log(-np.expm1(-gaps)), 1 / np.expm1(gaps)
        gradient = -(counts * pull) @ differences
        hessian = (differences.T * (counts * pull * (1 + pull))) @ differences
        pieces = []
        for sign, cut, counted in self._sides:
            odds = np.exp(np.clip(sign * (eta - shape[cut]), -300, 300))
            if counted is not None:
                odds *= counted
            right = 1 / (1 + odds)
            wrong = odds * right
            slope = sign * wrong
            total += np.log1p(odds).sum()
            pieces.append(Piece((slope, wrong * right, slope * right * (right - wrong)), cut))
        return total, pieces, gradient, hessian


class OrderedBeta(Steps):
    """The shape parameters are a cut for each end that occurs, and the log of the precision φ."""

    has_intercept = True

    def __init__(self, y: np.ndarray) -> None:
        super().__init__(np.unique((y > 0) * 1 + (y == 1), return_inverse=True)[1])
        self._inside = np.flatnonzero((y > 0) & (y < 1))
        self._logs = np.log([y[self._inside], 1 - y[self._inside]])

    def start(self) -> np.ndarray:
        return np.append(super().start(), 1.0)

    def losses(self, eta: np.ndarray, shape: np.ndarray) -> Losses:
        total, pieces, gradient, hessian = self._parts(eta, shape)
        precision, inner = np.exp(shape[-1]), np.clip(eta[self._inside], -100, 100)
        means = expit(np.array([inner, -inner]))  # μ and 1 - μ
        ab = precision * means  # the beta distribution's two parameters
        psi0, psi1, psi2 = polygammas(ab)
        psi0 -= self._logs
        whole0, whole1, _ = polygammas(np.array(precision))
        total += (gammaln(ab) - (ab - 1) * self._logs).sum() - len(inner) * gammaln(precision)

        # The chain rule, through a = μφ: `d` are the loss's derivatives in a, and `a` a's in η.
        d1, d2, d3 = psi0[0] - psi0[1], psi1[0] + psi1[1], psi2[0] - psi2[1]
        a1 = ab[0] * means[1]
        a2, a3 = a1 * (means[1] - means[0]), a1 * (1 - 6 * means[0] * means[1])
        slope, weight = d1 * a1, d2 * a1**2 + d1 * a2
        # These are the derivatives of the loss, of d1 and of d2 in log φ.
        by_precision = (ab * psi0).sum(axis=0) - precision * whole0
        e1, e2 = ab[0] * psi1[0] - ab[1] * psi1[1], (ab * psi2).sum(axis=0)
        rows = np.zeros((7, len(eta)))
        rows[:, self._inside] = [
            slope,
            weight,
            (d3 * a1**2 + 3 * d2 * a2) * a1 + d1 * a3,
            by_precision,
            slope + e1 * a1,
            weight + (e2 + d2) * a1**2 + e1 * a2,
            by_precision + (ab**2 * psi1).sum(axis=0) - precision**2 * whole1,
        ]
        parameter = np.full(len(eta), len(shape) - 1)
        pieces.append(Piece(tuple(rows[:3]), parameter, tuple(rows[3:])))
        return Losses(total, pieces, gradient, hessian)


def polygammas(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return ψ and its first two derivatives, by recurrence and then the asymptotic series.

    SciPy's `polygamma` is so much slower that it would take most of a fit's time.
    """
    first, second = np.zeros_like(x), np.zeros_like(x)
    for shift in range(8):
        r = 1 / (x + shift)
        square = r * r
        first += square
        second += square * r
    r = 1 / (x + 8)
    s = r * r
    first += r + s / 2 + r * s * (1 / 6 - s * (1 / 30 - s * (1 / 42 - s * (1 / 30 - s * 5 / 66))))
    series = s * (1 + r + s * (1 / 2 - s * (1 / 6 - s * (1 / 6 - s * (3 / 10 - s * 5 / 6)))))
    return digamma(x), first, -2 * second - series


@dataclass(frozen=True)
class Scale:
    """What turns η into an expected rating."""

    family: str
    values: np.ndarray  # of the steps that occur; 0.5 stands for the inside of a bounded scale
    cuts: np.ndarray  # between them

    def expected(self, eta: np.ndarray) -> np.ndarray:
        chances = np.diff(expit(self.cuts - eta[:, None]), prepend=0, append=1)
        if self.family == "bounded":
            return (chances * np.where(self.values == 0.5, expit(eta)[:, None], self.values)).sum(1)
        return chances @ self.values


def check_family(family: str) -> None:
    if family not in FAMILIES:
        raise InputError(f"There is no family {family!r}. {suggestion(family, FAMILIES)}")


def read_response(family: str, response: Column) -> tuple[Steps, np.ndarray, list[str]]:
    """Return the likelihood, and the values and the names of the steps that occur."""
    name, y = response.name, response.values
    values, step = np.unique(y, return_inverse=True)
    if family == "bounded":
        if values[0] < 0 or values[-1] > 1:
            raise InputError(
                f"A bounded response runs from 0 to 1, but {name!r} runs from {values[0]:g} to "
                f"{values[-1]:g}. Subtract the low end of its scale and divide by the range."
            )
        if ((values > 0) & (values < 1)).sum() < 2:
            raise InputError(
                f"{name!r} has under two different values between 0 and 1, too few for a bounded "
                f"model. Use family={'binary' if len(values) == 2 else 'ordinal'!r}."
            )
        ends = np.unique(np.where((values > 0) & (values < 1), 0.5, values))
        return OrderedBeta(y), ends, ["between" if end == 0.5 else f"{end:g}" for end in ends]

    labels = [f"{value:.12g}" for value in values]
    if response.labels is not None:
        labels = [str(response.labels[int(value) - 1]) for value in values]
        values = np.arange(2.0) if family == "binary" else values
    if family == "binary" and len(labels) > 2:
        raise InputError(
            f"A binary response has two values, but {name!r} has {len(labels):,}: "
            f"{listing(labels, most=5)}. Recode it to 0 and 1, or use family='ordinal'."
        )
    if len(labels) > MOST_STEPS:
        raise InputError(
            f"{name!r} has {len(labels):,} different values, and an ordinal response may have "
            f"{MOST_STEPS}. Round it, or use family='bounded' or 'gaussian'."
        )
    return Steps(step), values, labels
