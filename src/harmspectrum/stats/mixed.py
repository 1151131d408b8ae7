"""Mixed models with crossed or nested groups: the ways in, and the linear model's results."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.stats.columns import require_frame
from harmspectrum.stats.design import Design, build_design
from harmspectrum.stats.families import check_family
from harmspectrum.stats.fitted import FixedPart, MixedFit, coefficient_table, inflation_factors
from harmspectrum.stats.fitted import left_out as left_out
from harmspectrum.stats.formula import EXAMPLE, Formula, parse_formula
from harmspectrum.stats.generalised import fit_generalised
from harmspectrum.stats.hypotheses import Satterthwaite, Wald
from harmspectrum.stats.likelihood import Profile, curvature, minimise
from harmspectrum.stats.threads import one_thread


class FitWarning(UserWarning):
    """A fit has one of the problems that `MixedFit.problems` describes."""


def fit_mixed(
    frame: pd.DataFrame,
    response: str | None = None,
    fixed: Sequence[str] = (),
    groups: Sequence[str] = (),
    reml: bool = True,
    slopes: Mapping[str, Sequence[str]] | None = None,
    *,
    family: str = "gaussian",
    formula: str | None = None,
) -> MixedFit:
    """Fit a mixed model, as R's `lmer`, `glmmTMB` and `clmm` do.

    Parameters
    ----------
    frame
        A row for each rating. Rows with a missing value are left out, and counted in `n_missing`.
    response
        The column to explain.
    fixed
        Each entry is a column, or `"a:b"` for a product. A column of text or categories is
        compared with its first level. Constant and collinear terms are named in `dropped`.
    groups
        The columns whose levels each get a random intercept, such as the rater and the item.
    reml
        Whether a Gaussian model is fitted by REML or by ML. The other families always use ML.
    slopes
        For a group of a Gaussian model, the columns on which its levels have slopes of their own.
    family
        `"gaussian"`; `"binary"` for two values; `"ordinal"` for ordered steps; or `"bounded"` for
        0 to 1, with both ends allowed. The last three have a logit link and up to two groups.
    formula
        The model in lme4's notation, in place of `response`, `fixed`, `groups` and `slopes`.

    Returns
    -------
    The fit, with its `coefficients`, `tests`, `variances` and `predict`. Whatever its `problems()`
    lists, such as separation or a variance at zero, is also given as a warning.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> rater, item = np.divmod(np.arange(30 * 40), 40)
    >>> age = rng.normal(size=30)[rater]
    >>> harm = age + rng.normal(size=30)[rater] + rng.normal(size=40)[item]
    >>> unsafe = harm + rng.logistic(size=len(harm)) > 0
    >>> frame = pd.DataFrame({"rater": rater, "item": item, "age": age, "unsafe": unsafe})
    >>> fit = fit_mixed(frame, formula="unsafe ~ age + (1 | rater) + (1 | item)", family="binary")
    >>> bool(fit.tests.at["age", "p_value"] < 0.05)
    True
    """
    check_family(family)
    require_frame(frame)
    if not isinstance(slopes or {}, Mapping):
        raise InputError('`slopes` gives the columns for each group, as in {"rater": ["level"]}.')
    fixed, groups = names(fixed), names(groups)
    slopes = {group: names(each) for group, each in (slopes or {}).items()}
    parsed: Formula | None = None
    if formula is not None:
        if response is not None or fixed or groups or slopes:
            raise InputError(
                "`formula` takes the place of `response`, `fixed`, `groups` and `slopes`. Give "
                "one or the other."
            )
        parsed = parse_formula(formula)
        frame, response, fixed = parsed.extend(frame), parsed.response, parsed.fixed
        groups, slopes = list(parsed.slopes), parsed.slopes
    elif response is None or ("~" in str(response) and response not in frame.columns):
        raise InputError(f"Name a column as `response`, or give formula={EXAMPLE}.")
    steps = family in ("binary", "ordinal")
    design = build_design(frame, response, fixed, groups, slopes, steps=steps)
    fit = replace(fit_design(design, reml=reml, family=family), _formula=parsed)
    warn(fit.problems())
    return fit


def names(given: Sequence[str]) -> list[str]:
    """A list of column names, from a list or from one name."""
    return [given] if isinstance(given, str) else list(given)


def warn(problems: list[str]) -> None:
    if problems:
        warnings.warn(" ".join(problems), FitWarning, stacklevel=3)


def best_profile(
    design: Design, columns: list[int], reml: bool, start: np.ndarray | None = None
) -> Profile:
    """The optimum for some independent columns of a design."""
    moments = design.moments.select([*columns, -1])
    try:
        if np.linalg.cholesky(moments.gram)[-1, -1] ** 2 > 1e-12 * moments.n:
            return minimise(moments, reml, start)
    except np.linalg.LinAlgError:
        pass
    raise InputError(
        f"The {len(columns)} terms fit the {moments.n:,} rows exactly, which leaves no variance to "
        "estimate. Leave out any term that restates the response, or use fewer terms."
    )


def deviance_in_units(design: Design, columns: list[int], profile: Profile) -> float:
    """Undo the design's scaling, which shifts the deviance by a constant."""
    shift = profile.dof * np.log(design.scale[-1])
    if profile.reml:
        shift += np.log(design.scale[columns]).sum()
    return float(profile.deviance + 2 * shift)


@one_thread()
def fit_design(
    design: Design, columns: Sequence[int] | None = None, *, reml: bool, family: str = "gaussian"
) -> MixedFit:
    """Fit some columns of a design, the intercept first, or else all. It gives no warnings."""
    check_family(family)
    columns = range(len(design.terms)) if columns is None else columns
    if family != "gaussian":
        return fit_generalised(design, columns, family)
    kept, dropped = design.independent(columns)
    profile = best_profile(design, kept, reml)
    around = curvature(profile)

    unit = design.scale[-1]
    to_units = design.to_units(kept, unit)
    estimate = to_units @ profile.beta
    estimate[0] += design.centre[-1]
    terms = [design.terms[column] for column in kept]
    reference = Satterthwaite(to_units, profile.beta_covariance, profile.dof, around)
    covariance = to_units @ profile.beta_covariance @ to_units.T
    wald = Wald(estimate, covariance, reference)
    index = pd.Index(terms, name="term")
    df = reference.each(np.eye(len(kept)))

    residual = float(profile.variance * unit**2)
    covariances, effects = {}, {}
    for factor, root, effect in zip(design.factors, profile.roots, profile.effects(), strict=True):
        root = factor.unscale @ root
        covariances[factor.name] = pd.DataFrame(
            residual * root @ root.T, factor.terms, factor.terms
        )
        effects[factor.name] = pd.DataFrame(
            unit * effect @ factor.unscale.T, factor.levels.rename(factor.name), factor.terms
        )
    return MixedFit(
        coefficients=coefficient_table(index, wald, np.sqrt(covariance.diagonal()), df),
        variances={**_flatten(covariances), "residual": residual},
        covariances=covariances,
        effects=effects,
        vif=pd.Series(inflation_factors(design, kept), index[1:]),
        deviance=deviance_in_units(design, kept, profile),
        reml=reml,
        r2_marginal=_r2_marginal(profile),
        n=design.moments.n,
        n_missing=design.n_missing,
        n_parameters=len(kept) + len(profile.theta) + 1,
        dropped=dropped,
        converged=around.converged,
        _fixed=FixedPart.of(design, columns, dict(zip(terms, estimate, strict=True))),
        _wald=wald,
        _cautions=[
            f"The intercept and slopes of {factor.name!r} are estimated as perfectly correlated, "
            "so a variance among them is at zero. These data may not support so many slopes."
            for factor, root in zip(design.factors, profile.roots, strict=True)
            if not root.diagonal().all() and np.diag(covariances[factor.name]).all()
        ],
    )


def _flatten(covariances: dict[str, pd.DataFrame]) -> dict[str, float]:
    variances = {}
    for group, frame in covariances.items():
        matrix = frame.to_numpy()
        variances[group] = float(matrix[0, 0])
        for j, slope in enumerate(frame.columns[1:], start=1):
            which = f"_{slope}" if len(matrix) > 2 else ""
            variances[f"{group}_slope{which}"] = float(matrix[j, j])
            variances[f"{group}_covariance{which}"] = float(matrix[0, j])
    return variances


def _r2_marginal(profile: Profile) -> float:
    """The fixed part's variance over that plus every variance component.

    A group with slopes counts with its variance averaged over the rows.
    """
    moments, slopes = profile.moments, profile.beta[1:]
    fixed = slopes @ moments.gram[1:-1, 1:-1] @ slopes / (moments.n - 1)
    random = sum(
        np.trace(root.T @ blocks.sum(axis=0) @ root) / moments.n
        for root, blocks in zip(profile.roots, moments.blocks, strict=True)
    )
    return float(fixed / (fixed + profile.variance * (1 + random)))
