"""A permutation test of each term, on one summary of each rater or item."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.predictors import Predictors
from harmspectrum.analyses.regressions.specs import fit_spec
from harmspectrum.stats.permutation import among_units, within_units


class Shuffles:
    """The summaries come from the crossed null model, so they do not depend on what is shuffled."""

    def __init__(self, data: Predictors, rng: np.random.Generator, shuffles: int) -> None:
        self.data, self.rng, self.shuffles = data, rng, shuffles
        frame = data.frame
        self.null = fit_spec(frame, "null", "crossed", [])
        self.effects = {
            unit: effects["intercept"].reindex(frame[unit]).to_numpy()
            for unit, effects in self.null.effects.items()
        }
        centre = self.null.coefficients.at["intercept", "estimate"]
        self.residuals = frame["rating"] - centre - self.effects["rater"] - self.effects["item"]

    def p_values(self, model: str, terms: list[str]) -> dict[str, float]:
        """Return a p-value for each term of one fit."""
        if model == "trait_by_feature":
            parts = self.data.trait_by_feature()
            return {term: self._of_slopes(*parts[term]) for term in terms if term in parts}
        if model == "features":
            found = self._of_means("item", [term for term in terms if term != "position"])
            return found | ({"position": self._of_position()} if "position" in terms else {})
        return self._of_means("rater", terms)

    def _of_means(self, unit: str, terms: list[str]) -> dict[str, float]:
        """Regress each unit's mean rating, net of the other factor's effects, on the terms."""
        if not terms:
            return {}
        frame, variances = self.data.frame, self.null.variances
        units = frame.drop_duplicates(unit).set_index(unit)
        parts = self.data.trait_pairs()
        x = pd.DataFrame(
            {
                term: units[list(parts.get(term, [term]))].prod(axis=1, skipna=False)
                for term in terms
            }
        ).dropna()
        own = (self.residuals + self.effects[unit]).groupby(frame[unit]).agg(["mean", "size"])
        mean, size = own.loc[x.index].to_numpy().T
        weights = 1 / (variances[unit] + variances["residual"] / size)
        found = among_units(x.to_numpy(), mean, weights, self.rng, self.shuffles)
        return dict(zip(terms, found, strict=True))

    def _of_slopes(self, trait: str, feature: str) -> float:
        """Regress each rater's own slope on the feature on the trait."""
        frame = self.data.frame[["rater", trait, feature]].dropna()
        raters = frame["rater"]
        centred = frame[feature] - frame[feature].groupby(raters).transform("mean")
        sums = pd.DataFrame(
            {
                "trait": frame[trait].groupby(raters).first(),
                "products": (centred * self.residuals[frame.index]).groupby(raters).sum(),
                "squares": (centred**2).groupby(raters).sum(),
            }
        ).query("squares > 1e-12")
        x, products, squares = sums.to_numpy().T
        return among_units(x[:, None], products / squares, squares, self.rng, self.shuffles)[0]

    def _of_position(self) -> float:
        frame = self.data.frame
        raters = frame["rater"].cat.codes.to_numpy(int)
        position, residuals = frame["position"].to_numpy(), self.residuals.to_numpy()
        # With one order for everyone, a position is an item, and raters share no chance in it.
        if frame.groupby("item")["position"].nunique().max() == 1:
            return self._of_means("item", ["position"])["position"]
        return within_units(position, residuals, raters, self.rng, self.shuffles)
