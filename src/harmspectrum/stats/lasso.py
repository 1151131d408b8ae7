"""The Lasso inside a linear mixed model, with the penalty chosen by the BIC of the refit.

At each penalty λ the fit alternates between an L1 fit for given variances and ML variances for
given coefficients. Candidates are standardised after whitening, so λ is a z-score: a candidate
enters when its correlation with the residuals passes λ standard errors, whether it varies by
rater, by item or by row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import lapack, solve_triangular

from harmspectrum.errors import InputError
from harmspectrum.progress import progress
from harmspectrum.stats.covariance import Whitened, cholesky
from harmspectrum.stats.design import Design, build_design
from harmspectrum.stats.likelihood import Profile, minimise
from harmspectrum.stats.mixed import (
    MixedFit,
    best_profile,
    deviance_in_units,
    fit_design,
    left_out,
    names,
    warn,
)
from harmspectrum.stats.moments import Moments
from harmspectrum.stats.threads import one_thread

STEP = 0.95
SMALLEST_PENALTY = 0.01


@dataclass(frozen=True, repr=False)
class LassoFit:
    selected: list[str]  # the candidates kept
    path: pd.DataFrame  # a row for each penalty: penalty, n_terms, deviance, bic
    penalised: pd.DataFrame  # the candidates' shrunken coefficients, a row for each penalty
    fit: MixedFit  # the refit without a penalty; its p-values ignore the selection
    dropped: dict[str, str]  # candidates that add nothing to the terms that are always in

    def __repr__(self) -> str:
        candidates = self.penalised.shape[1]
        return f"The Lasso kept {len(self.selected)} of {candidates} terms. Refit:\n{self.fit!r}"


def lasso_mixed(
    frame: pd.DataFrame,
    response: str,
    fixed: Sequence[str],
    groups: Sequence[str] = (),
    always: Sequence[str] = (),
    reml: bool = False,
) -> LassoFit:
    """Choose the terms of a linear mixed model by the Lasso, at the penalty with the lowest BIC.

    Parameters
    ----------
    frame
        A row for each observation.
    response
        The column to explain.
    fixed
        The candidate terms, written as for `fit_mixed`: a column, or `"a:b"` for a product.
    groups
        Up to two columns whose levels each get a random intercept.
    always
        Terms that stay in the model with no penalty, as the intercept does.
    reml
        Whether to refit the chosen terms by REML. The choice always uses maximum likelihood.

    Returns
    -------
    LassoFit
        The `selected` terms, their `fit` without a penalty, and the `path` of penalties. The fit's
        p-values ignore the selection, and so overstate the evidence.

    Raises
    ------
    InputError
        If a column is missing, or the data cannot support the model.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> frame = pd.DataFrame(rng.normal(size=(200, 3)), columns=["gore", "length", "slang"])
    >>> frame["rater"] = np.arange(200) % 10
    >>> frame["rating"] = frame["gore"] + frame["rater"] / 5 + rng.normal(size=200)
    >>> lasso_mixed(frame, "rating", ["gore", "length", "slang"], groups=["rater"]).selected
    ['gore']
    """
    always = names(always)
    design = build_design(frame, response, [*always, *names(fixed)], names(groups), {})
    chosen = lasso_design(design, always, reml=reml)
    warn(left_out(chosen.dropped) + chosen.fit.problems())
    return chosen


@one_thread()
def lasso_design(design: Design, always: Sequence[str], *, reml: bool) -> LassoFit:
    unpenalised = {"intercept", *always}
    forced = [j for j, source in enumerate(design.sources) if source in unpenalised]
    base, _ = design.independent(forced)
    candidates, dropped = _candidates(design, base, range(len(forced), len(design.terms)))
    start = best_profile(design, base, reml=False)
    n = design.moments.n

    def bic(deviance: float, n_terms: int) -> float:
        return deviance + (len(base) + n_terms + len(start.theta) + 1) * np.log(n)

    everything, _ = design.independent(base + candidates)
    floor = _least_deviance(design, everything)
    rows: list[tuple[float, int, float, float]] = []
    penalised, refits = [], {}
    best, best_columns, theta = np.inf, base, start.theta
    path = _path(design.moments.select([*base, *candidates, -1]), len(base), start)
    for penalty, beta in progress(path, "Lasso path"):
        active = tuple(candidates[j] for j in np.flatnonzero(beta))
        if active not in refits:
            columns, _ = design.independent([*base, *active])
            # No model of this size or more can win, even with every candidate's deviance.
            if rows and (len(columns) > n / 2 or bic(floor, len(columns) - len(base)) > best):
                break
            refit = best_profile(design, columns, reml=False, start=theta)
            theta = refit.theta
            refits[active] = columns, deviance_in_units(design, columns, refit)
        columns, deviance = refits[active]
        n_terms = len(columns) - len(base)
        rows.append((penalty, n_terms, deviance, bic(deviance, n_terms)))
        penalised.append(beta * design.scale[-1] / design.scale[candidates])
        if rows[-1][-1] < best:
            best, best_columns = rows[-1][-1], columns
        if len(columns) == len(everything):
            break

    kept = best_columns[len(base) :]
    table = pd.DataFrame(rows, columns=["penalty", "n_terms", "deviance", "bic"])
    return LassoFit(
        selected=[design.terms[column] for column in kept],
        path=table,
        penalised=pd.DataFrame(
            np.array(penalised), table["penalty"], [design.terms[j] for j in candidates]
        ),
        fit=fit_design(design, forced + kept, reml=reml),
        dropped=dropped,
    )


def _candidates(
    design: Design, base: list[int], offered: Sequence[int]
) -> tuple[list[int], dict[str, str]]:
    """Candidates may be collinear with each other, as shares are, but not with the base."""
    gram = design.moments.gram / design.moments.n
    root = cholesky(gram[np.ix_(base, base)])
    explained = (solve_triangular(root, gram[base], lower=True) ** 2).sum(axis=0)
    new = gram.diagonal() - explained > 1e-9
    dropped = {
        design.terms[j]: "collinear" if design.scale[j] else "constant"
        for j in offered
        if not new[j]
    }
    return [j for j in offered if new[j]], dropped


def _least_deviance(design: Design, everything: list[int]) -> float:
    if len(everything) > design.moments.n / 2:
        return -np.inf
    try:
        return deviance_in_units(design, everything, best_profile(design, everything, False))
    except InputError:
        return -np.inf


def _path(moments: Moments, n_base: int, start: Profile) -> Iterator[tuple[float, np.ndarray]]:
    """The candidates' coefficients at each penalty, from the largest, at which all are zero."""
    state = start
    gram, base_of = _partial_gram(moments, state, n_base)
    beta = np.zeros(len(gram) - 1)
    z_scores = abs(gram[:-1, -1]) / np.sqrt(gram.diagonal()[:-1] * state.variance)
    penalty = float(z_scores.max(initial=0))
    yield penalty, beta
    while (penalty := penalty * STEP) > SMALLEST_PENALTY:
        for _ in range(100):
            thresholds = penalty * np.sqrt(gram.diagonal()[:-1] * state.variance)
            beta = solve_lasso(gram[:-1, :-1], gram[:-1, -1], thresholds, beta)
            weights = np.append(-beta, 1)
            residuals = moments.combine(np.concatenate([-base_of @ weights, weights]))
            updated = minimise(residuals, reml=False, start=state.theta)
            if np.allclose(_spread(updated), _spread(state), rtol=3e-4, atol=1e-6):
                break
            state = updated
            gram, base_of = _partial_gram(moments, state, n_base)
        yield penalty, beta


def _spread(profile: Profile) -> np.ndarray:
    return np.sqrt(profile.variance) * np.append(abs(profile.theta), 1)


def _partial_gram(moments: Moments, at: Profile, n_base: int) -> tuple[np.ndarray, np.ndarray]:
    """The whitened Gram matrix with the base regressed out, and that regression."""
    gram = Whitened(moments, at.roots).gram
    base_of = np.linalg.solve(gram[:n_base, :n_base], gram[:n_base, n_base:])
    return gram[n_base:, n_base:] - gram[n_base:, :n_base] @ base_of, base_of


def solve_lasso(
    gram: np.ndarray, target: np.ndarray, thresholds: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Minimise β'Gβ / 2 - target'β + Σ threshold |β| exactly, by an active-set method."""
    beta, signs = start.copy(), np.sign(start)
    for _ in range(100 * (len(beta) + 1)):
        active = np.flatnonzero(signs)
        if len(active):
            block = gram[np.ix_(active, active)]
            # The nudge lets an exactly collinear set be solved; the step below then drops one.
            np.einsum("ii->i", block)[...] *= 1 + 1e-10
            pull = target[active] - thresholds[active] * signs[active]
            goal = lapack.dpotrs(cholesky(block), pull, lower=True)[0]
            crossing = goal * signs[active] <= 0
            if crossing.any():
                # Go as far as the first coefficient that reaches zero, and drop it.
                now = beta[active]
                reach = abs(now[crossing]) / (abs(now - goal)[crossing] + np.finfo(float).tiny)
                beta[active] += reach.min() * (goal - now)
                stopped = active[crossing][reach == reach.min()]
                beta[stopped] = signs[stopped] = 0
                continue
            beta[active] = goal
        slack = target - gram @ beta
        entering = (signs == 0) & (abs(slack) > thresholds * (1 + 1e-7))
        if not entering.any():
            return beta
        signs[entering] = np.sign(slack[entering])
    raise ArithmeticError("The Lasso's active set did not settle.")
