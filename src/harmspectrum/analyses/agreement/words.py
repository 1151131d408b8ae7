"""What the findings, the figures and the report all say of agreement."""

from typing import Any

import pandas as pd

# What the warning that a list of contested prompts is largely chance is noted under.
CONTESTED_NOTE = "Contested prompts"
ALPHAS = {
    "krippendorff_alpha": "a Krippendorff's alpha",
    "krippendorff_alpha_ordinal": "an ordinal Krippendorff's alpha",
    "krippendorff_alpha_nominal": "a nominal Krippendorff's alpha",
}


def suited_alpha(agreement: pd.DataFrame) -> str | None:
    """Return the metric of the alpha that suits the scale, if the study has an alpha."""
    return next((m for m in agreement.loc[agreement["is_default"], "metric"] if m in ALPHAS), None)


def interval_of(row: Any) -> str:
    if pd.isna(row["ci_low"]):
        return "too few data for a 95% interval"
    return f"95% interval {row['ci_low']:z.2f} to {row['ci_high']:z.2f}"


def staying(contested: pd.DataFrame, excess_contested: pd.DataFrame) -> str:
    """Say how many of the prompts of highest variance are on the other list too."""
    stay = excess_contested["item_id"].isin(contested["item_id"]).sum()
    return (
        "A bounded scale leaves the most room for disagreement in its middle. After allowing for "
        f"that, the list of the most contested prompts keeps {stay} of the "
        f"{len(contested)} whose ratings vary most."
    )
