"""Linear mixed models with up to two grouping factors, crossed or nested, by ML or REML."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from harmspectrum.errors import InputError, listing
from harmspectrum.stats.design import Design, build_design
from harmspectrum.stats.likelihood import Profile, curvature, minimise, satterthwaite
from harmspectrum.stats.threads import one_thread


class FitWarning(UserWarning):
    """A fit left out terms, or did not converge."""


@dataclass(frozen=True, repr=False)
class MixedFit:
    """A fitted mixed model, in the units of the data."""

    coefficients: pd.DataFrame  # by term: estimate, std_error, df, p_value
    variances: dict[str, float]  # by group, and "residual"
    covariances: dict[str, pd.DataFrame]  # of each group's intercept and slopes
    effects: dict[str, pd.DataFrame]  # predicted for each level of each group
    vif: pd.Series  # the variance inflation factor of each term but the intercept
    deviance: float  # -2 log-likelihood, or the REML criterion
    reml: bool
    r2_marginal: float
    n: int
    n_missing: int  # rows left out for a missing value
    n_parameters: int  # coefficients and variances
    dropped: dict[str, str]  # term: "constant" or "collinear"
    converged: bool

    @property
    def bic(self) -> float:
        """Compare models with different fixed terms only when they are fitted by ML."""
        return self.deviance + self.n_parameters * float(np.log(self.n))

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """`ci_low` and `ci_high` for each term, from the t distribution."""
        table = self.coefficients
        margin = stdtrit(table["df"], (1 + level) / 2) * table["std_error"]
        return pd.DataFrame(
            {"ci_low": table["estimate"] - margin, "ci_high": table["estimate"] + margin}
        )

    def problems(self) -> list[str]:
        found = left_out(self.dropped)
        if not self.converged:
            found.append(
                "The fit did not converge to one optimum. Simplify the random effects, or use "
                "fewer terms that are constant within a group."
            )
        return found

    def __repr__(self) -> str:
        missing = f" ({self.n_missing:,} more had a missing value)" if self.n_missing else ""
        variances = ", ".join(f"{name} {value:.4g}" for name, value in self.variances.items())
        lines = [
            f"Mixed model by {'REML' if self.reml else 'ML'} on {self.n:,} rows{missing}",
            f"Deviance {self.deviance:.3f}, marginal R² {self.r2_marginal:.4f}",
            f"Variances: {variances}",
            self.coefficients.to_string(float_format="{:.4g}".format),
        ]
        return "\n".join(lines + self.problems())


def fit_mixed(
    frame: pd.DataFrame,
    response: str,
    fixed: Sequence[str] = (),
    groups: Sequence[str] = (),
    reml: bool = True,
    slopes: Mapping[str, Sequence[str]] | None = None,
) -> MixedFit:
    """Fit `response ~ fixed + (1 + slopes | group)` for each group, as lme4's `lmer` does.

    An entry of `fixed` is a column, or `"a:b"` for the product of two. A column of text or
    categories is compared with its first level. P-values use Satterthwaite's degrees of freedom.
    Rows with a missing value are counted in `n_missing`. Constant and collinear terms are named
    in `dropped`, with a warning.
    """
    slopes = {group: names(each) for group, each in (slopes or {}).items()}
    design = build_design(frame, response, names(fixed), names(groups), slopes)
    fit = fit_design(design, reml=reml)
    warn(fit.problems())
    return fit


def names(given: Sequence[str]) -> list[str]:
    """A list of column names, from a list or from one name."""
    return [given] if isinstance(given, str) else list(given)


def left_out(dropped: Mapping[str, str]) -> list[str]:
    by_reason = {why: [t for t in dropped if dropped[t] == why] for why in dropped.values()}
    return [f"Left out as {why}: {listing(terms)}." for why, terms in by_reason.items()]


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
def fit_design(design: Design, columns: Sequence[int] | None = None, *, reml: bool) -> MixedFit:
    kept, dropped = design.independent(range(len(design.terms)) if columns is None else columns)
    profile = best_profile(design, kept, reml)
    around = curvature(profile)

    # Each coefficient in the data's units is a contrast of the standardised ones.
    unit = design.scale[-1]
    contrasts = np.diag(unit / design.scale[kept])
    contrasts[0] -= design.centre[kept] * contrasts.diagonal()
    estimate = contrasts @ profile.beta
    estimate[0] += design.centre[-1]
    error = np.sqrt((contrasts @ profile.beta_covariance * contrasts).sum(axis=1))
    df = satterthwaite(profile, around, contrasts)
    coefficients = pd.DataFrame(
        {
            "estimate": estimate,
            "std_error": error,
            "df": df,
            "p_value": 2 * stdtr(df, -abs(estimate / error)),
        },
        index=pd.Index([design.terms[column] for column in kept], name="term"),
    )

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
    correlations = profile.moments.gram[1:-1, 1:-1] / design.moments.n
    return MixedFit(
        coefficients=coefficients,
        variances={**_flatten(covariances), "residual": residual},
        covariances=covariances,
        effects=effects,
        vif=pd.Series(np.linalg.inv(correlations).diagonal(), coefficients.index[1:]),
        deviance=deviance_in_units(design, kept, profile),
        reml=reml,
        r2_marginal=_r2_marginal(profile),
        n=design.moments.n,
        n_missing=design.n_missing,
        n_parameters=len(kept) + len(profile.theta) + 1,
        dropped=dropped,
        converged=around.converged,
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
