"""Binary, ordinal and bounded mixed models: from a design to a fit, in the data's units."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from harmspectrum.errors import InputError, listing
from harmspectrum.stats.design import Design
from harmspectrum.stats.families import Scale, read_response
from harmspectrum.stats.fitted import FixedPart, MixedFit, coefficient_table, inflation_factors
from harmspectrum.stats.hypotheses import BetweenWithin, Wald, between_within
from harmspectrum.stats.laplace import Model, Optimum, maximise
from harmspectrum.stats.weighted import Layout

LOGISTIC_VARIANCE = np.pi**2 / 3
# Where most levels have all their ratings at one end, the Laplace approximation has a false
# optimum past this SD in logits, such as a variance of 45 for a true 1.2, and its tests mislead.
EXTREME_SD = 4.0


def fit_generalised(design: Design, columns: Sequence[int], family: str) -> MixedFit:
    """Fit some columns of a design by the Laplace approximation. The first is the intercept."""
    _check_factors(design, family)
    likelihood, values, labels = read_response(family, design.response)
    kept, dropped = design.independent(columns)
    n, p, n_cuts = design.moments.n, len(kept), likelihood.n_cuts

    # Uncorrelated predictors let one threshold tell separation from near collinearity.
    gram = design.moments.gram[np.ix_(kept, kept)]
    whiten = np.linalg.inv(np.linalg.cholesky(gram / n))[0 if likelihood.has_intercept else 1 :]
    layout = Layout(n, [factor.codes for factor in design.factors])
    try:
        optimum = maximise(Model(likelihood, whiten @ design.standardised(kept), layout))
    except (FloatingPointError, np.linalg.LinAlgError):
        raise InputError(
            f"A {family} model cannot be fitted to {design.response.name!r}: the terms fit it "
            "almost exactly. Leave out any term that restates the response, or use fewer terms."
        ) from None

    # Each row turns the parameters into a coefficient, a cut or the log precision.
    n_shape = len(optimum.parameters) - len(whiten)
    to_units = block_diag(design.to_units(kept) @ whiten.T, np.eye(n_shape))
    terms = [design.terms[j] for j in kept]
    cuts = [f"{low}|{high}" for low, high in pairwise(labels)]
    shown, names = np.arange(p), terms
    if family == "binary":  # its one cut is the intercept, with the other sign
        to_units[0] -= to_units[p]
        to_units[p] = 0
    elif family == "ordinal":
        to_units[p:] -= to_units[0]
        to_units[0] = 0
        shown, names = np.r_[p : p + n_cuts, 1:p], cuts + terms[1:]
    fitted = to_units @ optimum.parameters
    reach = np.linalg.norm(to_units @ optimum.unbounded, axis=1)
    separated = reach > 1e-3 * np.linalg.norm(to_units, axis=1)
    estimate = np.where(separated, np.nan, fitted)
    contrasts = np.where(separated[:, None], np.nan, to_units)[shown]
    covariance = contrasts @ optimum.covariance @ contrasts.T

    # Maximum likelihood understates a variance by the share of its levels that the terms use up.
    # The standard errors stay as R gives them, and the tests and intervals correct for this.
    df, units = (each[np.where(shown < p, shown, 0)] for each in between_within(design, kept))
    index = pd.Index(names, name="term")
    extreme = _extreme_groups(design, optimum)
    cautions = _cautions(extreme, list(index[df < 1]))
    df = np.where((df < 1) | bool(extreme), np.nan, df)
    widen = np.sqrt(units / df)
    wald = Wald(estimate[shown], covariance * np.outer(widen, widen), BetweenWithin(df))
    coefficients = coefficient_table(index, wald, np.sqrt(covariance.diagonal()), df)
    coefficients.loc[shown >= p, "p_value"] = np.nan  # nothing is special about a cut at zero

    groups = list(zip(design.factors, optimum.sds**2, optimum.effects, strict=True))
    explained = (optimum.parameters[: len(whiten)] ** 2).sum() * n / (n - 1)
    r2 = explained / (explained + (optimum.sds**2).sum() + LOGISTIC_VARIANCE)
    cutpoints = pd.Series(estimate[p : p + n_cuts], cuts)
    return MixedFit(
        coefficients=coefficients,
        variances={factor.name: float(variance) for factor, variance, _ in groups},
        covariances={f.name: pd.DataFrame(variance, f.terms, f.terms) for f, variance, _ in groups},
        effects={f.name: pd.DataFrame(u, f.levels.rename(f.name), f.terms) for f, _, u in groups},
        vif=pd.Series(inflation_factors(design, kept), index[len(index) - p + 1 :]),
        deviance=optimum.deviance,
        reml=False,
        r2_marginal=np.nan if family == "bounded" or separated.any() else float(r2),
        n=n,
        n_missing=design.n_missing,
        n_parameters=len(optimum.parameters) + len(groups),
        dropped=dropped,
        converged=optimum.converged,
        family=family,
        separated=list(index[separated[shown]]),
        cutpoints=None if family == "binary" else cutpoints,
        precision=float(np.exp(estimate[-1])) if family == "bounded" else None,
        _fixed=FixedPart.of(design, columns, dict(zip(terms, fitted[:p], strict=True))),
        _wald=wald,
        _scale=Scale(family, values, fitted[p : p + n_cuts]),
        _cautions=cautions,
    )


def _check_factors(design: Design, family: str) -> None:
    if len(design.factors) > 2:
        raise InputError(
            f"The {family} family takes at most two groups, not "
            f"{listing(each.name for each in design.factors)}. Leave one out, or use 'gaussian'."
        )
    for factor in design.factors:
        if len(factor.terms) > 1:
            raise InputError(
                f"The {family} family has random intercepts only, but {factor.name!r} has a slope "
                f"on {listing(factor.terms[1:])}. Leave the slope out, or use family='gaussian'."
            )


def _extreme_groups(design: Design, optimum: Optimum) -> list[str]:
    """Name the groups with a huge variance, most of whose levels are wholly at an end."""
    y, found = design.response.values, []
    for factor, sd in zip(design.factors, optimum.sds, strict=True):
        if sd > EXTREME_SD:
            at_an_end = sum(np.bincount(factor.codes, y != end) == 0 for end in (y.min(), y.max()))
            if np.mean(at_an_end) > 0.5:
                found.append(factor.name)
    return found


def _cautions(extreme: list[str], untestable: list[str]) -> list[str]:
    found = [
        f"The variance of {group!r} is extreme, and most of its levels have all their ratings at "
        "one end of the scale. The Laplace approximation fails there, so do not rely on the "
        "estimates; there are no tests or intervals. Use family='gaussian', or get more ratings."
        for group in extreme
    ]
    if untestable:
        found.append(
            f"{listing(untestable)} cannot be tested, because a group has no more levels than "
            "terms that are constant within them. Use fewer such terms."
        )
    return found
