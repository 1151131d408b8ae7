"""Wald tests of several coefficients at once, and the degrees of freedom that they refer to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.special import fdtrc

from harmspectrum.stats.design import Design, Recipe
from harmspectrum.stats.likelihood import Curvature, satterthwaite

# A term belongs to a group's level when less than this share of its variance lies within levels.
BETWEEN_BELOW = 0.05
TEST_COLUMNS = ["df", "df_denominator", "f", "p_value"]


@dataclass(frozen=True)
class Wald:
    """The coefficients, with NaN for any that has no estimate, and what their tests need."""

    estimate: np.ndarray
    covariance: np.ndarray
    denominator: Callable[[np.ndarray], float]  # gives the degrees of freedom for some contrasts

    def test(self, contrasts: np.ndarray) -> tuple[int, float, float, float]:
        """Test that every row of `contrasts` times the coefficients is zero: `TEST_COLUMNS`."""
        used = (contrasts != 0).any(axis=0)
        values = contrasts[:, used] @ self.estimate[used]
        covariance = contrasts[:, used] @ self.covariance[np.ix_(used, used)] @ contrasts[:, used].T
        if np.isnan(values).any() or np.isnan(covariance).any():
            return len(contrasts), np.nan, np.nan, np.nan
        errors = np.sqrt(covariance.diagonal())
        z = values / errors
        f = z @ np.linalg.solve(covariance / np.outer(errors, errors), z) / len(z)
        df = self.denominator(contrasts)
        return len(z), df, f, fdtrc(len(z), df, f)


@dataclass(frozen=True)
class Satterthwaite:
    """A linear model's denominator, as lmerTest finds it by Fai and Cornelius's method."""

    to_units: np.ndarray
    covariance: np.ndarray  # of the standardised coefficients
    dof: int
    around: Curvature

    def each(self, contrasts: np.ndarray) -> np.ndarray:
        return satterthwaite(self.covariance, self.dof, self.around, contrasts @ self.to_units)

    def __call__(self, contrasts: np.ndarray) -> float:
        standardised = contrasts @ self.to_units
        independent = np.linalg.eigh(standardised @ self.covariance @ standardised.T)[1]
        each = self.each(independent.T @ contrasts)
        if np.ptp(each) < 1e-8:
            return float(each.mean())
        if each.min() <= 2:
            return 2.0
        # This F distribution has the mean that the average of the squared t statistics has.
        return float(2 + len(each) / (1 / (each - 2)).sum())


@dataclass(frozen=True)
class BetweenWithin:
    """Each coefficient's degrees of freedom. A joint test has the fewest of those in it."""

    df: np.ndarray

    def __call__(self, contrasts: np.ndarray) -> float:
        return float(self.df[(contrasts != 0).any(axis=0)].min())


def between_within(design: Design, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's degrees of freedom, and the number of units that they are left from.

    A coefficient that only comparisons between a group's levels can estimate has those levels as
    its units, less the terms at that level. Any other has the rows, less all the terms.
    """
    moments = design.moments.select(columns)
    units = np.full(len(columns), float(moments.n))
    df = units - len(columns)
    for blocks, sums in zip(moments.blocks, moments.sums, strict=True):
        shares, directions = eigh(moments.gram - sums.T @ (sums / blocks[:, 0]), moments.gram)
        # Working with directions finds a level's term even where it is a difference of columns.
        squares = directions**2
        within = squares.sum(axis=1) / (squares / np.maximum(shares, 1e-10)).sum(axis=1)
        left = len(blocks) - (shares < BETWEEN_BELOW).sum()
        between = (within < BETWEEN_BELOW) & (left < df)
        df[between], units[between] = left, len(blocks)
    return df, units


def term_contrasts(
    recipes: dict[str, Recipe],
    sources: dict[str, str],
    levels: dict[str, pd.Index | None],
    fitted: pd.Index,
) -> dict[str, np.ndarray]:
    """Give each term its type III hypothesis, as contrasts of the `fitted` coefficients.

    A term that also occurs in a product with categories is averaged over those categories, so that
    its test does not depend on which is the reference. If a part of that average was left out of
    the fit, the contrast holds NaN.
    """
    found: dict[str, list[np.ndarray]] = {}
    for column in fitted.intersection(list(recipes), sort=False).drop("intercept", errors="ignore"):
        own, row = set(recipes[column]), np.zeros(len(fitted))
        row[fitted.get_loc(column)] = 1
        for other, recipe in recipes.items():
            if not own < set(recipe):
                continue
            extra = [levels[name] for name, _ in set(recipe) - own]
            if all(each is not None and len(each) > 1 for each in extra):
                share = 1 / np.prod([len(each) for each in extra if each is not None])
                if other in fitted:
                    row[fitted.get_loc(other)] = share
                else:
                    row[:] = np.nan
        found.setdefault(sources[column], []).append(row)
    return {source: np.array(rows) for source, rows in found.items()}
