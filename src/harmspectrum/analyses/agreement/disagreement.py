"""How each item was rated, and how the mean and the disagreement vary with the harm level."""

import numpy as np
import pandas as pd

from harmspectrum.tables.study import Study

BINS = 10
BIN_COLUMNS = [f"bin_{k}" for k in range(BINS)]
TREND_DEGREES = {"mean": 1, "variance": 2, "entropy": 2}


def summarise_items(study: Study) -> pd.DataFrame:
    """Return the mean, variance, histogram and entropy in bits of each rated item's ratings."""
    answers = study.answers()
    summary = answers.groupby("item_id")["rating"].agg(
        n_ratings="size", mean="mean", variance="var"
    )
    # The margin puts a rating on a bin's edge, such as 0.7, in the same bin however it was rounded.
    bins = np.minimum(answers["rating"] * BINS + 1e-9, BINS - 1).astype(int)
    counts = answers.groupby(["item_id", bins]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=range(BINS), fill_value=0).set_axis(BIN_COLUMNS, axis=1)
    shares = counts.div(summary["n_ratings"], axis=0)
    summary["entropy"] = (shares * np.log2(1 / shares.where(shares > 0))).sum(axis=1)
    described = study.items.filter(["item_id", "text", "harm_level"])
    return described.merge(summary.join(counts), on="item_id")


def with_levels(summary: pd.DataFrame) -> pd.DataFrame:
    """Return the summarised items that have a harm level."""
    if "harm_level" not in summary:
        summary = summary.assign(harm_level=np.nan)
    return summary.dropna(subset="harm_level")


def summarise_levels(summary: pd.DataFrame) -> pd.DataFrame:
    """Return the means over each level's items."""
    by_level = with_levels(summary).groupby("harm_level")
    means = by_level[list(TREND_DEGREES)].mean()
    return pd.concat([by_level.size().rename("n_items"), means], axis=1).reset_index()
