"""A study as one frame of standardised columns, ready for the regressions."""

from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pandas as pd

from harmspectrum.errors import counted, listing
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.study import Study

MOST_CATEGORIES = 30
FEWEST_RATERS = 5
POOL = "pooled others"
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
    family: str  # the rating is standardised only if this is "gaussian"
    categories: dict[str, pd.Series]  # for each categorical trait, each rater's category
    references: dict[str, str]  # the category that each categorical column is compared with

    def columns_of(self, name: str) -> list[str]:
        """Return the columns that code one trait or feature of the study."""
        return [column for column, origin in self.origin.items() if origin == name]

    def complete_rows(self) -> pd.DataFrame:
        """Return the rows that every model can use."""
        return self.frame.dropna(subset=self.traits + self.features)

    def trait_pairs(self) -> dict[str, tuple[str, str]]:
        """Give each product its two parts. Two categories of one trait have no product."""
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
        """Keep the ratings that a random `share` of the raters gave to that share of the items."""
        kept = np.ones(len(self.frame), bool)
        for unit in ("rater", "item"):
            codes, levels = pd.factorize(self.frame[unit])
            kept &= rng.permutation(len(levels))[codes] < round(share * len(levels))
        return replace(self, frame=self.frame[kept])


def predictors(study: Study, notes: Notes | None = None, family: str | None = None) -> Predictors:
    """Standardise the rating, position and features over ratings, and the traits over raters.

    A category's indicator is only centred, so that its effect is the gap to the reference. Given a
    `family`, the coding is that of the default tests: the reference is the largest category, and a
    trait's small categories are pooled. Otherwise the reference is the first in the alphabet.
    """
    notes, latent = notes or Notes(), family not in (None, "gaussian")
    answers = _first_answers(study, notes) if latent else study.answers()
    order = ["position"] if answers["position"].notna().all() else []
    if not order and answers["position"].notna().any():
        notes.add("features", "The position is left out, since some ratings have none.")
    raters = study.raters.set_index("rater_id").loc[answers["rater_id"].unique(), study.traits]
    items = study.items.set_index("item_id").loc[answers["item_id"], study.features]
    raters = _usable(raters, notes, _modelled(raters) if family else None)
    items = _usable(items, notes)
    references = {
        name: _reference(column, by_size=bool(family))
        for table in (raters, items[~items.index.duplicated()])
        for name, column in table.items()
        if not pd.api.types.is_numeric_dtype(column)
    }
    traits, of_traits = _coded(raters, references)
    features, of_features = _coded(items, references)
    units = pd.DataFrame({"rater": answers["rater_id"], "item": answers["item_id"]})
    frame = pd.concat(
        [
            units.astype("category"),
            answers["rating"].round(9) if latent else _standardised(answers["rating"]),
            answers[order].apply(_standardised),
            traits.loc[answers["rater_id"]].reset_index(drop=True),
            features.reset_index(drop=True),
        ],
        axis=1,
    )
    return Predictors(
        frame,
        list(traits),
        list(features),
        order,
        origin=of_traits | of_features,
        rating_sd=float(answers["rating"].std()),
        family=family or "gaussian",
        categories={name: raters[name] for name in raters if name in references},
        references=references,
    )


def _first_answers(study: Study, notes: Notes) -> pd.DataFrame:
    """Keep one rating of each item by each rater. A mean of repeats is no step of the scale."""
    usable = study.ratings[study.ratings["status"] == "ok"].astype({"position": float})
    pair = ["rater_id", "item_id"]
    first = usable.sort_values([*pair, "repeat"]).drop_duplicates(pair, ignore_index=True)
    if repeats := len(usable) - len(first):
        notes.add(
            "Repeats",
            "The default tests use each rater's first rating of an item, since a repeat is not "
            f"fresh evidence and a mean is not on the scale. Repeats left out: {repeats:,}.",
        )
    return first


def _standardised(column: pd.Series) -> pd.Series:
    return (column - column.mean()) / (column.std() if column.nunique() > 1 else 1)


def _modelled(raters: pd.DataFrame) -> pd.Series:
    """Mark the raters who have every trait. Losing some can make a further category too small."""
    kept = pd.Series(True, raters.index)
    while True:
        left = kept & _usable(raters, Notes(), kept).notna().all(axis=1)
        if left.equals(kept) or not left.any():
            return kept
        kept = left


def _usable(
    table: pd.DataFrame, notes: Notes, counted_rows: pd.Series | None = None
) -> pd.DataFrame:
    """Return the columns that can be coded, and note why each other is left out.

    Given `counted_rows`, the categories that are small among those rows are pooled.
    """
    usable = {}
    for name, column in table.items():
        with notes.attempt(repr(name)):
            require(column.count(), "It is empty.")
            require(column.nunique() > 1, "It has only one value.")
            if not pd.api.types.is_numeric_dtype(column):
                if counted_rows is not None:
                    column = _pooled(column, counted_rows, notes)
                require(
                    column.nunique() <= MOST_CATEGORIES,
                    f"It has {column.nunique():,} categories. Merge them into at most "
                    f"{MOST_CATEGORIES}.",
                )
            usable[name] = column
    return pd.DataFrame(usable, table.index)


def _pooled(trait: pd.Series, modelled: pd.Series, notes: Notes) -> pd.Series:
    small = trait.notna() & ~trait.map(trait[modelled].value_counts()).ge(FEWEST_RATERS)
    enough = (small & modelled).sum() >= FEWEST_RATERS
    pooled = trait.mask(small, POOL if enough else None)
    require(
        pooled.nunique() > 1,
        f"Of its {trait.nunique():,} categories, {trait[~small].nunique() or 'none'} has at least "
        f"{FEWEST_RATERS} raters, so there are no two groups to compare.",
    )
    if small.any():
        fate = (
            "are pooled" if enough else "are too few even when pooled, so no trait's test has them"
        )
        notes.add(
            repr(trait.name),
            f"The raters in categories of under {FEWEST_RATERS} {fate}: "
            f"{counted(small.sum(), 'rater')}, in {listing(trait[small].unique())}.",
        )
    return pooled


def _reference(column: pd.Series, *, by_size: bool) -> str:
    sizes = column.value_counts().drop(POOL, errors="ignore")
    return min(sizes.index, key=lambda name: (-sizes[name] if by_size else 0, name.casefold()))


def _coded(table: pd.DataFrame, references: dict[str, str]) -> tuple[pd.DataFrame, dict[str, str]]:
    coded: dict[str, pd.Series] = {}
    origin: dict[str, str] = {}
    for name, column in table.items():
        own = {}
        if name not in references:
            own = {name: _standardised(column.astype(float))}
        else:
            for category in sorted(set(column.dropna()) - {references[name]}, key=str.casefold):
                indicator = column.eq(category).astype(float).mask(column.isna())
                own[f"{name}[{category.translate(_ROUND)}]"] = indicator - indicator.mean()
        coded |= own
        origin |= dict.fromkeys(own, name)
    return pd.DataFrame(coded, table.index), origin
