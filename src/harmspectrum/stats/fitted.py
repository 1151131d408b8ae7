"""A fitted mixed model of any family: its tables, its tests, its predictions and its problems."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.stats.columns import Column, require_columns, require_frame
from harmspectrum.stats.design import Design, Recipe, product_of
from harmspectrum.stats.families import Scale
from harmspectrum.stats.formula import Formula
from harmspectrum.stats.hypotheses import TEST_COLUMNS, Wald, term_contrasts


@dataclass(frozen=True)
class FixedPart:
    """How the fixed terms are made from a frame. It holds none of the rows."""

    recipes: dict[str, Recipe]  # of every coefficient that was asked for
    sources: dict[str, str]  # the term that each came from
    levels: dict[str, pd.Index | None]  # of each variable
    weights: dict[str, float]  # of those that were fitted, finite even where they are separated

    @classmethod
    def of(cls, design: Design, columns: Sequence[int], weights: dict[str, float]) -> Self:
        recipes = {design.terms[j]: design.recipes[j] for j in columns}
        sources = {design.terms[j]: design.sources[j] for j in columns}
        levels = {name: column.levels for name, column in design.variables.items()}
        return cls(recipes, sources, levels, weights)

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        names = list(dict.fromkeys(name for term in self.weights for name, _ in self.recipes[term]))
        require_columns(frame, names)
        columns = {name: self._read(frame[name]) for name in names}
        total = np.zeros(len(frame))
        for term, weight in self.weights.items():
            total += weight * product_of(self.recipes[term], columns)
        for column in columns.values():
            total[column.missing()] = np.nan
        return total

    def _read(self, series: pd.Series) -> Column:
        levels = self.levels[series.name]
        if levels is None:
            return Column(series.name, _numbers(series))
        codes = _positions(levels, series)
        if len(unknown := series[(codes < 0) & series.notna()].unique()):
            raise InputError(
                f"{series.name!r} holds {listing(unknown)}, which the model was not fitted to. "
                f"Use one of {listing(levels)}."
            )
        return Column(series.name, codes, levels)


def _numbers(series: pd.Series) -> np.ndarray:
    return np.full(len(series), np.nan) if series.isna().all() else Column.of(series).numbers()


def _positions(levels: pd.Index, series: pd.Series) -> np.ndarray:
    """Return each value's place among the levels, or -1. The id 7 is the id "7" too."""
    found = levels.astype(object).get_indexer(series.astype(object))
    if (found < 0).any():
        names, wanted = (
            each.convert_dtypes().astype("str") for each in (levels.to_series(), series)
        )
        if names.is_unique:
            return np.where(found < 0, pd.Index(names).get_indexer(wanted), found)
    return found


@dataclass(frozen=True, repr=False)
class MixedFit:
    """A fitted mixed model, in the units of the data, or in logits unless it is Gaussian."""

    coefficients: pd.DataFrame  # by term: estimate, std_error, df, p_value
    variances: dict[str, float]  # by group, and "residual" for a Gaussian model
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
    _fixed: FixedPart
    _wald: Wald
    family: str = "gaussian"
    separated: list[str] = field(default_factory=list)  # coefficients with no finite estimate
    cutpoints: pd.Series | None = None  # of an ordinal or a bounded model
    precision: float | None = None  # of a bounded model's beta distribution
    _cautions: list[str] = field(default_factory=list)
    _scale: Scale | None = None
    _formula: Formula | None = None

    @property
    def bic(self) -> float:
        """Compare models with different fixed terms only when they are fitted by ML."""
        return self.deviance + self.n_parameters * float(np.log(self.n))

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Give `ci_low` and `ci_high` for each coefficient, which agree with its p-value."""
        if not 0 < level < 1:
            raise InputError(f"`level` is a share, such as 0.95, and not {level!r}.")
        table = self.coefficients
        margin = stdtrit(table["df"], (1 + level) / 2) * np.sqrt(self._wald.covariance.diagonal())
        return pd.DataFrame(
            {"ci_low": table["estimate"] - margin, "ci_high": table["estimate"] + margin}
        )

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A type III F test for each term: `df`, `df_denominator`, `f` and `p_value`."""
        fixed = self._fixed
        terms = term_contrasts(fixed.recipes, fixed.sources, fixed.levels, self.coefficients.index)
        rows = [self._test(contrasts) for contrasts in terms.values()]
        table = pd.DataFrame(rows, pd.Index(list(terms), name="term"), TEST_COLUMNS, dtype=float)
        return table.astype({"df": int})

    def test(self, terms: Sequence[str]) -> pd.Series:
        """Test whether some coefficients are all zero.

        Parameters
        ----------
        terms
            Names from `coefficients`. The name of a term stands for all of its coefficients.

        Returns
        -------
        The `df`, `df_denominator`, `f` and `p_value` of the F test.

        Examples
        --------
        >>> frame = pd.DataFrame({"y": [1, 3, 2, 6, 5, 9], "a": range(6), "b": [0, 1] * 3})
        >>> from harmspectrum import fit_mixed
        >>> int(fit_mixed(frame, "y", ["a", "b"]).test(["a", "b"])["df"])
        2
        """
        fitted = self.coefficients.index
        sources = fitted.map(self._fixed.sources)
        terms = [terms] if isinstance(terms, str) else list(terms)
        for term in terms or [""]:
            if term not in fitted and term not in sources:
                raise InputError(f"The fit has no term {term!r}. {suggestion(term, fitted)}")
        chosen = fitted.isin(terms) | sources.isin(terms)
        return pd.Series(self._test(np.eye(len(fitted))[chosen]), TEST_COLUMNS)

    def _test(self, contrasts: np.ndarray) -> tuple[int, float, float, float]:
        if not self.converged:
            return len(contrasts), np.nan, np.nan, np.nan
        return self._wald.test(contrasts)

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """Predict the mean response of each row, on the response's own scale.

        Parameters
        ----------
        frame
            Rows with the model's predictors and groups. A group's known levels get their predicted
            effects. A new or a missing level gets zero, as a typical rater or item would.

        Returns
        -------
        A value for each row, or NaN where a predictor is missing. For ratings of 0 or 1 it is the
        chance of a 1. Ordinal categories that are not numbers count as 1, 2, 3 and so on.

        Examples
        --------
        >>> from harmspectrum import fit_mixed
        >>> frame = pd.DataFrame({"unsafe": [0, 0, 0, 1, 1, 1, 1, 0], "topic": list("aaaabbbb")})
        >>> fit = fit_mixed(frame, formula="unsafe ~ topic", family="binary")
        >>> fit.predict(pd.DataFrame({"topic": ["a", "b"]})).round(2).tolist()
        [0.25, 0.75]
        """
        require_frame(frame)
        if self._formula:
            frame = self._formula.extend(frame, with_response=False)
        eta = self._fixed.predict(frame)
        for group, effects in self.effects.items():
            if group not in frame.columns:
                raise InputError(
                    f"The frame has no column {group!r}. To predict for a typical one, add that "
                    "column with None in it."
                )
            require_columns(frame, [group, *effects.columns[1:]])
            # The position of a new level is -1, which picks this last row of zeros.
            table = np.vstack([effects, np.zeros(effects.shape[1])])
            own = table[_positions(effects.index, frame[group])].T
            eta += own[0]
            for slope, name in zip(own[1:], effects.columns[1:], strict=True):
                eta += slope * _numbers(frame[name])
        expected = self._scale.expected(eta) if self._scale else eta
        return pd.Series(expected, frame.index, name="prediction")

    def problems(self) -> list[str]:
        """Say in sentences what a reader of this fit must know."""
        found = left_out(self.dropped)
        if self.separated:
            found.append(
                f"Separation: {listing(self.separated)} cannot be estimated, because the terms "
                "predict some ratings perfectly, as when all in one category are the same. They "
                "get no estimate, interval or p-value. Pool that category, or leave out the term."
            )
        if not self.converged:
            found.append(
                "The fit did not converge to one optimum. Simplify the random effects, or use "
                "fewer terms that are constant within a group."
            )
            return found
        for group, matrix in self.covariances.items():
            for j in np.flatnonzero(matrix.to_numpy().diagonal() == 0):
                what = f"the slopes of {group!r} on {matrix.columns[j]!r}" if j else repr(group)
                found.append(
                    f"The variance of {what} is estimated at zero: these data show no more "
                    "difference than chance would make, which does not prove that there is none."
                )
        return found + self._cautions

    def __repr__(self) -> str:
        missing = f" ({self.n_missing:,} more had a missing value)" if self.n_missing else ""
        variances = ", ".join(f"{name} {value:.4g}" for name, value in self.variances.items())
        kind = f"Mixed model by {'REML' if self.reml else 'ML'}"
        if self.family != "gaussian":
            kind = f"{self.family.capitalize()} mixed model, in logits, by Laplace's approximation"
        r2 = "" if np.isnan(self.r2_marginal) else f", marginal R² {self.r2_marginal:.4f}"
        lines = [
            f"{kind} on {self.n:,} rows{missing}",
            f"Deviance {self.deviance:.3f}{r2}",
            f"Variances: {variances or 'none'}",
        ]
        if self.precision is not None and self.cutpoints is not None:
            cuts = "".join(f", cut {name} {value:.4g}" for name, value in self.cutpoints.items())
            lines.append(f"Precision {self.precision:.4g}{cuts}")
        lines.append(self.coefficients.to_string(float_format="{:.4g}".format))
        return "\n".join(lines + self.problems())


def coefficient_table(
    index: pd.Index, wald: Wald, error: np.ndarray, df: np.ndarray
) -> pd.DataFrame:
    estimate = wald.estimate
    p_value = 2 * stdtr(df, -abs(estimate / np.sqrt(wald.covariance.diagonal())))
    columns = {"estimate": estimate, "std_error": error, "df": df, "p_value": p_value}
    return pd.DataFrame(columns, index)


def inflation_factors(design: Design, columns: list[int]) -> np.ndarray:
    """Give the variance inflation factor of each column but the first, which is the intercept."""
    correlations = design.moments.gram[np.ix_(columns[1:], columns[1:])] / design.moments.n
    return np.linalg.inv(correlations).diagonal()


def left_out(dropped: Mapping[str, str]) -> list[str]:
    by_reason = {why: [t for t in dropped if dropped[t] == why] for why in dropped.values()}
    return [f"Left out as {why}: {listing(terms)}." for why, terms in by_reason.items()]
