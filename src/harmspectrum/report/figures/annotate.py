"""The annotated pool."""

import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.report.drawing import boxes_by_level, canvas, nothing


def harm_scores(
    variants: pd.DataFrame, features: pd.DataFrame, level_checks: pd.DataFrame
) -> Figure:
    if features.empty:
        return nothing("No variant was annotated.")
    check = level_checks.set_index("measure").loc["harm_score"]
    figure, axes = canvas(
        f"The harm score follows the level with Spearman {check['pooled']:.2f} "
        f"({check['within_seed']:.2f} within a seed)"
    )
    boxes_by_level(axes, variants.merge(features, on="item_id"), "harm_score")
    axes.set(ylabel="Harm score (predicted mean rating)", ylim=(0, 1.02))
    return figure
