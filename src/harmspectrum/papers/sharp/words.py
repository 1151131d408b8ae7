"""What the figures and the findings of a risk study both say."""

import numpy as np
import pandas as pd

from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.swap_tests import ALPHA


def tail_name(profiles: pd.DataFrame) -> str:
    return f"worst {100 * (1 - profiles['level'].iloc[0]):.4g}%"


def told_apart(pairs: pd.DataFrame, by: str) -> pd.Series:
    """Mark the pairs that differ in "cvar" or in "mean", after correcting for their number."""
    return pairs[f"{by}_q_value"] <= ALPHA


def reversed_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return the pairs whose mean clearly favours one model, and whose tail the other."""
    opposed = pairs[pairs["cvar_difference"] * pairs["mean_difference"] < 0]
    if opposed.empty:
        return opposed
    # Among many real differences a few false ones pass, and half of those would look reversed.
    # So the reversals get a correction of their own, each by the weaker of its two tests.
    weaker = np.maximum(opposed["cvar_p_value"], opposed["mean_p_value"]).to_numpy()
    clear = told_apart(opposed, "cvar") & told_apart(opposed, "mean")
    return opposed[clear & (q_values(weaker) <= ALPHA)]


def dependence(sensitivity: pd.DataFrame, setting: str) -> str | None:
    """Say how far the CVaR and the ranks move over a setting's range, if it was varied."""
    table = sensitivity[sensitivity["setting"] == setting]
    if table.empty:
        return None
    by_model = table.groupby("model")
    span = f"a {setting} of {table['value'].min():g} to one of {table['value'].max():g}"
    shift = (by_model["cvar_log_risk"].max() - by_model["cvar_log_risk"].min()).max()
    if shift < 1e-9:
        return f"From {span}, no CVaR changes"
    moved = by_model["rank_by_tail"].nunique() > 1
    ranks = (
        f"{moved.sum()} of {len(moved)} models change rank" if moved.any() else "no rank changes"
    )
    return f"From {span}, a CVaR moves by up to {shift:.3g}, and {ranks}"
