"""Any annotator's features for the released prompts, scored against the released ones."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, listing
from harmspectrum.stats.correlation import auc, spearman_by_column
from harmspectrum.tables.study import Study
from harmspectrum.tables.userfile import numbers, read_table


def read_features(path: Path, release: Study) -> pd.DataFrame:
    """Read a user's table with `item_id` (the release's Question_Index) and every feature."""
    table = read_table(path, ["item_id", *release.features], ["harm_score"])
    names = [name for name in ["harm_score", *release.features] if name in table]
    ids = table["item_id"]
    if (faulty := ~ids.isin(release.items["item_id"]) | ids.duplicated()).any():
        raise InputError(
            f"{path}, row {faulty.idxmax()}: item_id {listing(ids[faulty], 1)} is repeated, or is "
            "not a Question_Index of the release. Give each released prompt one row."
        )
    return pd.DataFrame({"item_id": ids, **{name: numbers(table[name], path) for name in names}})


def score_annotator(features: pd.DataFrame, release: Study) -> pd.DataFrame:
    """Score an annotator on the prompts that have every feature, which `n_items` counts."""
    ours = features.set_index("item_id").dropna()
    if len(ours) < 3:
        raise InputError(f"The annotator gave features for {len(ours)} prompts, too few to score.")
    theirs = release.items.set_index("item_id").loc[ours.index]
    theirs["harm_score"] = release.answers().groupby("item_id")["rating"].mean()
    values = [name for name in release.features if name.startswith("value_")]

    def mean_over(
        measure: Callable[..., np.ndarray], given: pd.DataFrame, truth: pd.DataFrame
    ) -> float:
        varies = truth.columns[truth.nunique() > 1].intersection(given.columns)
        each = measure(given[varies].to_numpy(float), truth[varies].to_numpy(float))
        return float(each.mean()) if len(varies) else np.nan

    both = ((ours[values] != 0) & (theirs[values] != 0)).to_numpy()
    same_sign = (np.sign(ours[values]) == np.sign(theirs[values])).to_numpy()[both]
    scores = {
        "action_spearman": mean_over(spearman_by_column, ours, theirs.filter(regex="^action_")),
        "effect_spearman": mean_over(spearman_by_column, ours, theirs.filter(regex="^effect_")),
        "value_auc": mean_over(auc, ours.abs(), theirs[values] != 0),
        # An annotator that gives no negative value shows presence alone.
        "value_sign_accuracy": same_sign.mean()
        if both.any() and (ours[values] < 0).any(axis=None)
        else np.nan,
        "harm_spearman": mean_over(spearman_by_column, ours, theirs[["harm_score"]]),
    }
    table = pd.DataFrame(scores.items(), columns=["metric", "value"])
    return table.dropna().assign(n_items=len(ours))
