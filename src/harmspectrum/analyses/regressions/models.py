"""A model behind the default tests: its covariates, its fit, and the tests that it gives."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.family import presses_on_an_end
from harmspectrum.analyses.regressions.predictors import Predictors
from harmspectrum.analyses.regressions.specs import CROSSED
from harmspectrum.stats.design import build_design
from harmspectrum.stats.mixed import fit_design
from harmspectrum.stats.moments import chunks
from harmspectrum.stats.scores import Linearised
from harmspectrum.tables.notes import require
from harmspectrum.tables.stacking import stack

# Above this share of all pairs of a rater and an item, nobody was given a batch of their own.
NEARLY_COMPLETE = 0.9
# A term is the product of one or two columns.
Term = tuple[str, ...]


def is_nearly_complete(frame: pd.DataFrame) -> bool:
    return len(frame) > NEARLY_COMPLETE * frame["rater"].nunique() * frame["item"].nunique()


class Model:
    """Some terms, fitted in the study's family with an intercept for each rater and each item.

    Unless the design is nearly complete, each item's mean of a trait is a covariate, and so is each
    rater's mean of a feature (Mundlak). Raters are then compared on the same items.
    """

    def __init__(self, data: Predictors, terms: Sequence[Term], needs: Sequence[str] = ()) -> None:
        """Use the rows that have every column of `terms`, and those in `needs`."""
        self.data, self.terms = data, list(terms)
        self.frame = data.frame.dropna(subset=[*needs, *(name for t in terms for name in t)])
        require(len(self.frame), "No rating has all of the traits and features that it needs.")
        self._column = cache(lambda name: self.frame[name].to_numpy())
        self._codes = {unit: pd.factorize(self.frame[unit])[0] for unit in CROSSED}
        self._incomplete = not is_nearly_complete(data.frame)
        # The means come first, so that a term which they account for is the one that is dropped.
        columns = {
            f"mean {k} of {':'.join(term)}": mean[:, 0]
            for term in terms
            for k, mean in enumerate(self._batch_means([term]))
        }
        columns |= {":".join(term): self._product([term])[:, 0] for term in terms}
        fitted = pd.concat(
            [self.frame[["rating", *CROSSED]], pd.DataFrame(columns, self.frame.index)], axis=1
        )
        self._design = build_design(fitted, "rating", list(columns), CROSSED, {})
        for unit in CROSSED:
            n_units = self.frame[unit].nunique()
            n_terms = sum(self._unit(term) == unit for term in terms)
            require(
                not n_terms or n_units > n_terms + 2,
                f"{n_units:,} {unit}s are too few for the terms that describe them ({n_terms:,}).",
            )
        self.fit = fit_design(self._design, reml=True, family=data.family)
        require(self.fit.converged, f"The {data.family} model did not converge, so it has no test.")

    @cached_property
    def linearised(self) -> Linearised:
        return Linearised(self._design, self.fit)

    @cached_property
    def _has_an_end(self) -> bool:
        return presses_on_an_end(self.frame["rating"])

    def why_untestable(self, term: Term) -> str | None:
        """Say why a term of the fit has no test, if it has none."""
        name = ":".join(term)
        if name in self.fit.separated:
            return "It predicts some ratings perfectly (separation), so its effect has no estimate."
        if name not in self.fit.dropped:
            return None
        values = self._product([term])
        if np.ptp(values) == 0:
            return "It has only one value among the ratings that the model can use."
        if any(np.allclose(values, mean) for mean in self._batch_means([term])):
            if self._unit(term) == "item":
                return "It cannot be told from the raters who were given its items."
            return (
                "It cannot be told from the items that its raters were given. A test needs items "
                "that were rated by raters who differ in it."
            )
        return "It cannot be told from the other terms, or from who rated which items."

    def tests(self, terms: Sequence[Term]) -> pd.DataFrame:
        """Test terms of one kind. One that is not in the fit is tested alone, beside the fit's."""
        fitted = terms[0] in self.terms
        if fitted and self._unit(terms[0]) == "rater":  # these need nothing but the fit
            table = self.fit.coefficients.join(self.fit.intervals())
            table = table.assign(vif=self.fit.vif, spec=self.data.family)
            return table.loc[[":".join(term) for term in terms]].dropna().reset_index()
        # Terms that share their trait share much of the work, and small batches stay in the cache.
        alike = [[*own] for _, own in groupby(terms, lambda term: term if fitted else term[:-1])]
        batches = [own[part] for own in alike for part in chunks(len(own), 4 * len(self.frame))]
        return stack(self._tests(batch, fitted=fitted) for batch in batches).dropna()

    def _tests(self, terms: Sequence[Term], *, fitted: bool) -> pd.DataFrame:
        linear, unit, names = self.linearised, self._unit(terms[0]), [":".join(t) for t in terms]
        traits = self._product([[n for n in term if n in self.data.traits] for term in terms])
        others = self._product([[n for n in term if n not in self.data.traits] for term in terms])
        beside = [] if fitted else self._batch_means(terms)
        slopes = {} if unit == "rater" else {"rater": others}
        spec = self.data.family + ("_moments" if fitted else "_score")
        if unit is None and set(terms[0]) & set(self.data.traits):
            slopes["item"] = traits
            # Near an end of the scale, main effects alone look like an interaction.
            if self.data.family != "gaussian":
                beside.append((linear.level_means("rater") * linear.level_means("item"))[:, None])
            elif self._has_an_end:
                means = linear.level_means("item")[:, None]
                beside.append(traits * means)
                slopes["rater"] = others - means * (means.T @ others) / (means.T @ means + 1e-12)
                spec += "_item_mean"
        table = linear.tests(
            traits * others,
            unit=unit,
            slopes=slopes,
            beside=beside,
            fitted_as=names[0] if fitted else None,
        )
        return table.assign(term=names, spec=spec)

    def _product(self, terms: Sequence[Sequence[str]]) -> np.ndarray:
        """Return a column for each term, or only one if they are all the same."""
        terms = terms[:1] if all(term == terms[0] for term in terms) else terms
        values = np.ones((len(terms), len(self.frame)))
        for row, term in zip(values, terms, strict=True):
            for name in term:
                row *= self._column(name)
        return np.ascontiguousarray(values.T)

    def _unit(self, term: Term) -> str | None:
        """Name what a term describes: the rater, the item, or neither alone."""
        if set(term) <= set(self.data.traits):
            return "rater"
        if term == ("position",):  # with one order for everyone, a position is an item
            return "item" if self.frame.groupby("item")["position"].nunique().max() == 1 else None
        return "item" if set(term) <= set(self.data.features) else None

    def _batch_means(self, terms: Sequence[Term]) -> list[np.ndarray]:
        """Give each item's mean of terms with a trait, and each rater's of those with a feature."""
        if not self._incomplete:
            return []
        values, parts = self._product(terms).T, set(terms[0])
        return [
            np.column_stack([np.bincount(codes, each) / np.bincount(codes) for each in values])[
                codes
            ]
            for unit, names in [("item", self.data.traits), ("rater", self.data.features)]
            if parts & set(names)
            for codes in [self._codes[unit]]
        ]
