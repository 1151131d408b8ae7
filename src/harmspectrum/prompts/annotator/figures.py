"""The annotator's accuracy."""

import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.report.drawing import BLUE, GREY, canvas, label_rows, legend_above
from harmspectrum.report.labels import MEASURES


def annotator_accuracy(accuracy: pd.DataFrame) -> Figure:
    harm = accuracy.set_index("metric").at["harm_spearman", "value"]
    figure, axes = canvas(
        f"On unseen prompts, the harm score follows people's mean rating with Spearman {harm:.2f}",
        3,
    )
    for shift, column, colour, label in [
        (-0.19, "value", BLUE, "The annotator"),
        (0.19, "plain_ridge", GREY, "Plain ridge heads"),
    ]:
        bars = axes.barh(accuracy.index + shift, accuracy[column], 0.36, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", padding=3)
    label_rows(axes, [MEASURES[metric] for metric in accuracy["metric"]])
    axes.set(xlim=(0, 1), xlabel="Grouped cross-validation on the released prompts")
    legend_above(axes)
    return figure
