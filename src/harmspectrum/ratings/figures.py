"""Who was left out of a survey's analyses, and why."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harmspectrum.ratings.words import RULES
from harmspectrum.report.drawing import BLUE, GREY, canvas, label_rows, rows_height


def screening(quality: pd.DataFrame, exclusions: pd.DataFrame) -> Figure:
    included = quality["included"].sum()
    counts = [included, *exclusions["rule"].value_counts().reindex(list(RULES), fill_value=0)]
    screened = (~quality["state"].isin(["declined", "withdrawn"])).sum()
    title = f"The screening keeps {included:,} of the {screened:,} people who took part"
    figure, axes = canvas(title, rows_height(len(counts)))
    axes.bar_label(
        axes.barh(range(len(counts)), counts, 0.65, color=[BLUE] + [GREY] * len(RULES)), padding=3
    )
    label_rows(axes, ["Kept", *RULES.values()])
    axes.set(xlabel="People (one may break several rules)", xlim=(0, 1.1 * max(*counts, 1)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
