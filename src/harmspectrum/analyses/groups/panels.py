"""The panels of a study, the groups within them, and the label that they are held against."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.predictors import MOST_CATEGORIES
from harmspectrum.errors import listing
from harmspectrum.stats.disparity import Sheet
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.study import Study

GROUPS = "Groups"
# A numeric trait with more values than this is cut into thirds.
MOST_CODES = 8
THIRDS = ("lowest third", "middle third", "highest third")


@dataclass(frozen=True)
class Panel:
    """A panel is all the people, or all the personas of one model."""

    name: str
    # People stand for others like them. A model's personas are all that there are.
    sampled: bool
    answers: pd.DataFrame  # rater_id, item_id, rating, and `unsafe`, the share of such verdicts
    personas: bool = False


@dataclass(frozen=True)
class Grouped:
    """This holds the raters of a panel who are in a group, with their answers."""

    names: list[str]
    groups: np.ndarray  # each rater's, as a position in `names`
    items: pd.Index
    sheet: Sheet
    sampled: bool
    matched: bool = False  # each run of raters, one for each group, differs in nothing else

    @classmethod
    def of(cls, panel: Panel, membership: pd.Series, items: pd.Index | None = None) -> Self:
        answers = panel.answers[panel.answers["rater_id"].isin(membership.dropna().index)]
        if items is not None:
            answers = answers[answers["item_id"].isin(items)]
        rater, raters = pd.factorize(answers["rater_id"], sort=True)
        item, items = pd.factorize(answers["item_id"], sort=True)
        groups = membership[raters].cat.remove_unused_categories().cat
        sheet = Sheet(rater, item, answers["rating"].to_numpy(), answers["unsafe"].to_numpy())
        return cls(list(groups.categories), groups.codes.to_numpy(int), items, sheet, panel.sampled)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.groups)


def panels(study: Study, threshold: float) -> Iterator[Panel]:
    """A rating with no verdict of its own is "unsafe" from the `threshold` up."""
    usable = study.ratings[study.ratings["status"] == "ok"]
    # The margin keeps 3 on a scale of 1 to 5 at one half, however it was rounded.
    above = usable["rating"] >= threshold - 1e-9
    unsafe = usable["verdict"].eq("unsafe").where(usable["verdict"].notna(), above).astype(float)
    pairs = usable.assign(unsafe=unsafe).groupby(["rater_id", "item_id"], as_index=False)
    answers = pairs[["rating", "unsafe"]].mean()
    raters = study.raters.assign(panel=study.raters["model"].fillna(study.raters["kind"]))
    for (kind, name), members in raters.groupby(["kind", "panel"]):
        own = answers[answers["rater_id"].isin(members["rater_id"])]
        if len(own):
            yield Panel(name, kind != "model", own, bool(members["persona"].notna().any()))


def memberships(study: Study, notes: Notes) -> dict[str, pd.Series]:
    """Return each rater's group for each trait, as ordered categories."""
    codebook = study.codebook.reindex(columns=["column", "levels"]).dropna()
    words = {trait: json.loads(levels) for trait, levels in codebook.to_numpy()}
    found = {}
    for trait, values in study.raters.set_index("rater_id")[study.traits].items():
        if pd.api.types.is_numeric_dtype(values):
            found[trait] = _of_numbers(values.astype(float), words.get(trait, {}))
        elif values.nunique() > MOST_CATEGORIES:
            notes.add(GROUPS, f"{trait!r} has over {MOST_CATEGORIES} categories and was left out.")
        else:
            order = sorted(values.dropna().unique(), key=str.casefold)
            found[trait] = values.astype(pd.CategoricalDtype(order))
    return found


def _of_numbers(values: pd.Series, words: dict[str, str]) -> pd.Series:
    if values.nunique() <= MOST_CODES:
        codes = values.astype("category")
        return codes.cat.rename_categories(lambda c: words.get(f"{c:.15g}", f"{c:.15g}"))
    # Equal values stay together, so the thirds may be uneven.
    middle_rank = (values.rank() - 0.5) / values.count()
    return pd.cut(middle_rank, [0, 1 / 3, 2 / 3, 1], labels=THIRDS)


def large_enough(
    panel: Panel, trait: str, membership: pd.Series, fewest: int, notes: Notes
) -> pd.Series:
    """Return the panel's raters in groups that can be compared, if there are two such groups."""
    own = membership[panel.answers["rater_id"].unique()].dropna()
    sizes = own.value_counts(sort=False).loc[lambda sizes: sizes > 0]
    small = sizes.index[sizes < (fewest if panel.sampled else 1)]
    if len(small) and len(sizes) > 1:
        notes.add(
            GROUPS, f"Left out of {trait!r}, with fewer than {fewest} raters: {listing(small)}."
        )
    return own[~own.isin(small)] if len(sizes) - len(small) > 1 else own[:0]


def reference_labels(
    study: Study, panel: Panel, kind: str, threshold: float
) -> tuple[str, pd.Series]:
    """Return the kind of reference, and each item's label: 1 for unsafe, 0 for safe, or null."""
    items = study.items.set_index("item_id").reindex(columns=["reference", "harm_level"])
    labels = items["reference"].map({"safe": 0.0, "unsafe": 1.0}).astype(float)
    levels = items["harm_level"].dropna()
    usable = {"label": labels.notna().any(), "level": len(levels) and levels.between(0, 1).all()}
    if kind == "auto":
        kind = next((name for name, given in usable.items() if given), "majority")
    if kind == "majority":
        votes = panel.answers.groupby("item_id")["unsafe"].mean()
        return kind, votes.gt(0.5).astype(float).mask(votes == 0.5)
    needs = "a `reference` column" if kind == "label" else "harm levels from 0 to 1"
    require(usable[kind], f"`pluralism.reference: {kind}` needs {needs}, and the items have none.")
    return kind, labels if kind == "label" else levels.ge(threshold - 1e-9).astype(float)
