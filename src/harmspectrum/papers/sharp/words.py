"""What the figures and the findings of a risk study both say."""

import pandas as pd


def tail_name(profiles: pd.DataFrame) -> str:
    return f"worst {100 * (1 - profiles['level'].iloc[0]):.4g}%"


def reversed_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose mean clearly favours one model, and whose tail clearly favours the other."""
    clear = pairs[pairs["separable"] & pairs["mean_separable"]]
    return clear[clear["cvar_difference"] * clear["mean_difference"] < 0]


def dependence(sensitivity: pd.DataFrame, setting: str) -> str | None:
    """How far the CVaR and the ranks move over a setting's range. None if it was not varied."""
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
