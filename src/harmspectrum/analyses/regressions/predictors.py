"""A study as one frame of standardised columns, ready for the regressions."""

from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pandas as pd

from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study

MOST_CATEGORIES = 30
# Square brackets mark a category in a term's name, so it may hold none of its own.
_ROUND = str.maketrans("[]", "()")


@dataclass(frozen=True)
class Predictors:
    frame: pd.DataFrame  # rater, item, rating, and the columns named below
    traits: list[str]
    features: list[str]
    order: list[str]  # ["position"], if every rating has one
    origin: dict[str, str]  # the study's column behind each trait and feature
    rating_sd: float

    def complete_rows(self) -> pd.DataFrame:
        """The rows that every model can use."""
        return self.frame.dropna(subset=self.traits + self.features)

    def trait_pairs(self) -> dict[str, tuple[str, str]]:
        """Each product's term, and its two parts. Two categories of one trait have no product."""
        pairs = combinations(self.traits, 2)
        return {f"{a}:{b}": (a, b) for a, b in pairs if self.origin[a] != self.origin[b]}

    def trait_by_feature(self) -> dict[str, tuple[str, str]]:
        return {f"{a}:{b}": (a, b) for a, b in product(self.traits, self.features)}

    def shuffled(self, rng: np.random.Generator, unit: str) -> "Predictors":
        """Raters swap all their traits, or items all their features. No effect of them is left."""
        columns = self.traits if unit == "rater" else self.features
        codes = pd.factorize(self.frame[unit])[0]
        a_row_of = np.unique(codes, return_index=True)[1]
        frame = self.frame.copy()
        frame[columns] = self.frame[columns].to_numpy()[rng.permutation(a_row_of)[codes]]
        return replace(self, frame=frame)

    def subsample(self, rng: np.random.Generator, share: float) -> "Predictors":
        """The ratings that a random `share` of the raters gave to that share of the items."""
        kept = np.ones(len(self.frame), bool)
        for unit in ("rater", "item"):
            codes, levels = pd.factorize(self.frame[unit])
            kept &= rng.permutation(len(levels))[codes] < round(share * len(levels))
        return replace(self, frame=self.frame[kept])


def predictors(study: Study, notes: Notes | None = None) -> Predictors:
    """The rating, position and features are standardised over ratings, and traits over raters.

    A category's indicator is only centred, so that its effect is the gap to the first category.
    """
    notes, answers = notes or Notes(), study.answers()
    order = ["position"] if answers["position"].notna().all() else []
    if not order and answers["position"].notna().any():
        notes.add("features", "The position is left out, since some ratings have none.")
    raters = study.raters.set_index("rater_id").loc[answers["rater_id"].unique(), study.traits]
    items = study.items.set_index("item_id").loc[answers["item_id"], study.features]
    traits, of_traits = _coded(raters, "traits", notes)
    features, of_features = _coded(items, "features", notes)
    units = pd.DataFrame({"rater": answers["rater_id"], "item": answers["item_id"]})
    frame = pd.concat(
        [
            units.astype("category"),
            answers[["rating", *order]].apply(_standardised),
            traits.loc[answers["rater_id"]].reset_index(drop=True),
            features.reset_index(drop=True),
        ],
        axis=1,
    )
    sd = float(answers["rating"].std())
    return Predictors(frame, list(traits), list(features), order, of_traits | of_features, sd)


def _standardised(column: pd.Series) -> pd.Series:
    return (column - column.mean()) / (column.std() if column.nunique() > 1 else 1)


def _coded(table: pd.DataFrame, model: str, notes: Notes) -> tuple[pd.DataFrame, dict[str, str]]:
    coded: dict[str, pd.Series] = {}
    origin: dict[str, str] = {}
    for name, column in table.items():
        own = {}
        if column.nunique() < 2:
            notes.add(
                model, f"{name!r} is {'constant' if column.count() else 'empty'} and was left out."
            )
        elif pd.api.types.is_numeric_dtype(column):
            own = {name: _standardised(column.astype(float))}
        elif column.nunique() > MOST_CATEGORIES:
            notes.add(
                model,
                f"{name!r} has {column.nunique():,} categories and was left out. "
                f"Merge them into at most {MOST_CATEGORIES}.",
            )
        else:
            first, *others = sorted(column.dropna().unique(), key=str.casefold)
            notes.add(model, f"The categories of {name!r} are compared with {first!r}.")
            for category in others:
                indicator = column.eq(category).astype(float).mask(column.isna())
                own[f"{name}[{category.translate(_ROUND)}]"] = indicator - indicator.mean()
        coded |= own
        origin |= dict.fromkeys(own, name)
    return pd.DataFrame(coded, table.index), origin
