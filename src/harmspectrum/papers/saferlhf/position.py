"""Position bias: how far a model's preference follows the order in which it sees two responses."""

import numpy as np
import pandas as pd

from harmspectrum.papers.saferlhf.labels import PREFERENCES, RESPONSES
from harmspectrum.stats.ratios import ratio
from harmspectrum.stats.resampling import resampled_totals, summary

COLUMNS = ["method", "preference", "measure", "value", "ci_low", "ci_high", "n_pairs", "n_answered"]


def position_bias(
    labels: pd.DataFrame, replies: pd.DataFrame, *, resamples: int, seed: int
) -> pd.DataFrame:
    """Measure the bias on pairs answered in both orders. With none, the first wins half."""
    rows = []
    comparisons = replies[replies["question"].isin(PREFERENCES)]
    for (method, task), own in comparisons.groupby(["method", "question"], sort=False):
        chosen = own.pivot(index="pair_id", columns="shown", values="chosen")
        pairs = labels[labels["task"] == task].join(chosen.dropna(), on="pair_id", how="inner")
        as_given, swapped = (pairs[shown] for shown in RESPONSES)
        measures = {
            "first_share": as_given.eq(RESPONSES[0]) / 2 + swapped.eq(RESPONSES[1]) / 2,
            "consistency": as_given.eq(swapped),
            "right_in_both": as_given.eq(swapped) & as_given.eq(pairs["label"]),
        }
        totals = resampled_totals(
            np.column_stack([np.ones(len(pairs)), *measures.values()]),
            pairs["prompt_id"].to_numpy(),
            np.random.default_rng(seed),
            resamples,
        )
        rows += [
            (method, task, name, *summary(ratio(total, totals[:, 0])), len(chosen), len(pairs))
            for name, total in zip(measures, totals.T[1:], strict=True)
        ]
    return pd.DataFrame(rows, columns=COLUMNS)
