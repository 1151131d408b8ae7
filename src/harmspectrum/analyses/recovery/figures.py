"""The figure sets each planted effect beside its estimate."""

import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.analyses.recovery.words import planted_effects
from harmspectrum.report.drawing import (
    ORANGE,
    blank_figure,
    canvas,
    intervals,
    label_rows,
    legend_above,
    rows_height,
)
from harmspectrum.report.labels import Labels


def recovery(recovery: pd.DataFrame, labels: Labels) -> Figure:
    effects = recovery[recovery["kind"] != "variance"]
    if effects.empty:
        return blank_figure("No effect was planted or found.")
    effects = effects.sort_values(["planted", "recovered"], ascending=False, ignore_index=True)
    planted = planted_effects(recovery)
    figure, axes = canvas(
        f"{planted['found'].sum()} of {len(planted)} planted effects are found, with a 95% "
        "interval that excludes zero",
        rows_height(len(effects)) + 0.2,
    )
    axes.axvline(0, color="black", linewidth=0.8)
    intervals(axes, effects.index, effects, "recovered", label="Recovered, crossed spec")
    axes.plot(effects["planted"], effects.index, "x", color=ORANGE, mew=2, label="Planted")
    missed = effects["recovered"].isna().map({True: " (not kept)", False: ""})
    label_rows(axes, list(effects["term"].map(labels) + missed))
    axes.set_xlabel("Effect on the rating (0 to 1) per SD")
    legend_above(axes)
    return figure
