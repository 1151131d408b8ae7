"""Score tests of many terms from one fit with crossed intercepts, allowing for random slopes.

Near its optimum, a model of any family is a weighted linear one. One Newton step from there gives
a term's estimate and its variance with no further fit. To that variance is added what the levels'
own slopes contribute, which is estimated by the method of moments from the residuals.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, stats

from harmspectrum.stats.design import Design, product_of
from harmspectrum.stats.families import read_response
from harmspectrum.stats.fitted import MixedFit
from harmspectrum.stats.weighted import Equations, Layout

# A term cannot be tested when the others leave less than this share of its information.
COLLINEAR_BELOW = 1e-7


@dataclass(frozen=True)
class _Net:
    """Some columns, net of the fixed terms, and net of the random intercepts too."""

    of_fixed: np.ndarray
    of_all: np.ndarray

    def without(self, other: "_Net", weights: np.ndarray) -> "_Net":
        """Take out of each column the matching column of `other`."""
        share = _ratio(_dots(weights, self.of_fixed, other.of_all), other.information(weights))
        return _Net(self.of_fixed - share * other.of_fixed, self.of_all - share * other.of_all)

    def information(self, weights: np.ndarray) -> np.ndarray:
        return _dots(weights, self.of_fixed, self.of_all)


def _dots(weights: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the weighted product of each pair of matching columns."""
    if min(a.shape[1], b.shape[1]) == 1:
        one, many = (a, b) if a.shape[1] == 1 else (b, a)
        return (weights * one[:, 0]) @ many
    return weights @ (a * b)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Divide, and give zero where there is nothing to divide by."""
    return top / np.where(bottom > 1e-9, bottom, np.inf)


class Linearised:
    """A fit as a weighted linear model: each row has a weight, and a residual times that weight."""

    def __init__(self, design: Design, fit: MixedFit) -> None:
        self.fit, n = fit, design.moments.n
        beta = fit._fixed.weights
        self._terms = list(beta)
        recipes = (design.recipes[design.terms.index(term)] for term in beta)
        self._x = np.column_stack(
            [np.broadcast_to(product_of(each, design.variables), n) for each in recipes]
        ).astype(float)
        self._beta = np.array([*beta.values()])
        self._codes = {each.name: each.codes for each in design.factors}
        self._sums = {
            name: sparse.csr_array((np.ones(n), (codes, np.arange(n))))
            for name, codes in self._codes.items()
        }
        self._effects = {
            name: fit.effects[name]["intercept"].to_numpy()[codes]
            for name, codes in self._codes.items()
        }
        eta = self._x @ self._beta + sum(self._effects.values())
        layout = Layout(n, [*self._codes.values()])
        sds = np.sqrt([fit.variances[name] for name in self._codes])
        if fit._scale is None:
            self.weights = np.full(n, 1 / fit.variances["residual"])
            self.residuals = (design.response.values - eta) * self.weights
        else:
            shape = np.append(fit._scale.cuts, np.log([fit.precision] if fit.precision else []))
            losses = read_response(fit.family, design.response)[0].losses(eta, shape)
            # This is the Laplace approximation's own score, which has a part from log |H|.
            exact = Equations(layout, losses.weight, sds)
            bend = exact.log_det_slopes()[0] * losses.bend / 2
            shift = layout.spread(exact.solve(layout.gather(bend, sds)), sds)
            self.residuals = losses.weight * shift - losses.slope - bend
            self.weights = np.maximum(losses.weight, 0)
        self._equations = Equations(layout, self.weights, sds)
        self._a = sparse.vstack(
            [sd * sums for sd, sums in zip(sds, self._sums.values(), strict=True)], format="csr"
        )
        self._weighted_sums = {
            name: sums @ sparse.diags_array(self.weights) for name, sums in self._sums.items()
        }
        self._constant_within = {
            name: (self._x == self._x[np.unique(codes, return_index=True)[1]][codes]).all(axis=0)
            for name, codes in self._codes.items()
        }
        self._weighted_a = self._a @ sparse.diags_array(self.weights)
        self._x_net = self._net_of_intercepts(self._x)
        self._gram = (self._x.T * self.weights) @ self._x_net

    def _net_of_intercepts(self, z: np.ndarray) -> np.ndarray:
        return z - self._a.T @ self._equations.solve(self._weighted_a @ z)

    def _net(self, z: np.ndarray, columns: list[int]) -> _Net:
        some = columns if len(columns) < len(self._terms) else slice(None)  # a slice needs no copy
        x, x_net = self._x[:, some], self._x_net[:, some]
        inverse = np.linalg.pinv(self._gram[np.ix_(columns, columns)], 1e-11, hermitian=True)
        slopes = inverse @ (x_net.T @ (self.weights[:, None] * z))
        return _Net(z - x @ slopes, self._net_of_intercepts(z) - x_net @ slopes)

    def level_means(self, unit: str) -> np.ndarray:
        """Give each row its level's fitted mean, centred, as the level's other rows estimate it."""
        own = self._constant_within[unit]
        means = self._x[:, own] @ self._beta[own] + self._effects[unit]
        if variance := self.fit.variances[unit]:
            total = (self._sums[unit] @ self.weights)[self._codes[unit]]
            means -= self.residuals / (total - self.weights + 1 / variance)
        return means - means.mean()

    def correlations(self, terms: Sequence[str]) -> np.ndarray:
        """Return the correlations of the estimates of some terms of the fit."""
        at = [self._terms.index(term) for term in terms]
        covariance = np.linalg.pinv(self._gram, 1e-11, hermitian=True)[np.ix_(at, at)]
        return covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))

    def tests(
        self,
        z: np.ndarray,
        *,
        unit: str | None,
        slopes: Mapping[str, np.ndarray],
        beside: Sequence[np.ndarray] = (),
        fitted_as: str | None = None,
    ) -> pd.DataFrame:
        """Test each column of `z` alone, beside the terms of the fit.

        Parameters
        ----------
        z
            A column for each term.
        unit
            The group within whose levels the terms are constant, if there is one.
        slopes
            For a group, the column that goes with each term and on which its levels' slopes vary.
        beside
            Further covariates. Each has a column for each term, or one column for them all.
        fitted_as
            The term's name, if `z` is one column that the fit already holds.

        Returns
        -------
        A row for each column, with NaN for one that the other terms leave nothing of.
        """
        w, columns = self.weights, [j for j, t in enumerate(self._terms) if t != fitted_as]
        nets: list[_Net] = []
        residuals = self.residuals[:, None]
        for each in (*beside, z):
            net = self._net(each, columns)
            for earlier in nets:
                net = net.without(earlier, w)
            nets.append(net)
            information = net.information(w)
            step = _ratio(self.residuals @ net.of_fixed, information)
            residuals = residuals - w[:, None] * net.of_all * step
        testable = information > COLLINEAR_BELOW * _dots(w, z, z) + 1e-9
        information = np.where(testable, information, np.nan)

        variance, spread = information, np.zeros_like(information)
        if unit:
            units = self._sums[unit].shape[0]
            df = units - self._constant_within[unit][columns].sum() - 1
            # The fit's variances make the levels' squared z-scores add up to `total`. A term that
            # was not in the fit takes its share out of that, as in a regression of their means.
            total = df + (not fitted_as) if self.fit.reml else units
            left = total if fitted_as else np.maximum(total - step**2 * information, 0.02 * total)
            variance = information * left / (df if df > 1 else np.nan)
            spread = variance**2 / max(df, 1)
        elif self.fit.family == "gaussian":  # ratings near an end of the scale vary less
            squares = residuals**2
            reach = net.of_all**2
            own = _ratio(np.einsum("ij,ij->j", reach, squares), w @ reach)
            variance = information * own * w.sum() / squares.sum(axis=0)
        if fitted_as:  # the fit's own error also allows for the estimation of cuts and variances
            at = self._terms.index(fitted_as)
            linear = np.linalg.pinv(self._gram, 1e-11, hermitian=True)[at, at]
            factor = self.fit.coefficients.at[fitted_as, "std_error"] ** 2 / linear
            variance, spread = variance * factor, spread * factor**2
        for group, values in slopes.items():
            observed, by_chance, df = self._slope_variance(group, values, net.of_all, residuals)
            variance = variance + np.maximum(observed - by_chance, 0)
            spread = spread + np.where(observed > by_chance, observed**2 / df, 0)
        df = variance**2 / np.maximum(spread, variance**2 / len(w))
        estimate = step + (self._beta[self._terms.index(fitted_as)] if fitted_as else 0)
        error = np.sqrt(variance) / information
        margin = stats.t.ppf(0.975, df) * error
        return pd.DataFrame(
            {
                "estimate": estimate,
                "std_error": error,
                "df": df,
                "p_value": 2 * stats.t.sf(abs(estimate / error), df),
                "ci_low": estimate - margin,
                "ci_high": estimate + margin,
            }
        )

    def _slope_variance(
        self, group: str, values: np.ndarray, net: np.ndarray, residuals: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the score's variance from the levels' slopes, its chance level, and its df."""
        sums, codes = self._sums[group], self._codes[group]
        weighted = self._weighted_sums[group]
        centred = values - _ratio(weighted @ values, (sums @ self.weights)[:, None])[codes]
        products, sizes = centred * residuals, np.bincount(codes)
        information = weighted @ centred**2
        squares = (information**2).sum(axis=0)
        reach = _ratio(((weighted @ (net * centred)) ** 2).sum(axis=0), squares)
        levels = np.maximum(_ratio(information.sum(axis=0) ** 2, squares), 3)
        observed = ((sums @ products) ** 2).sum(axis=0) * levels / (levels - 1)
        by_chance = (sizes / np.maximum(sizes - 1, 1))[codes] @ products**2
        return reach * observed, reach * by_chance, levels - 2
