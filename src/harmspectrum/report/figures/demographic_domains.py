"""The prompts in each domain, before and after each step of Stage I."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harmspectrum.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    canvas,
    label_rows,
    legend_above,
    rows_height,
)


def domain_counts(domain_counts: pd.DataFrame) -> Figure:
    table = domain_counts.dropna(subset="minimum")
    table = table.sort_values("labelled", ascending=False, kind="stable")
    minimum, topped_up = int(table["minimum"].iloc[0]), table["requested"].any()
    steps = {
        "labelled": ("As labelled", GREY),
        **({"topped_up": ("After the top-up", ORANGE)} if topped_up else {}),
        "deduplicated": ("After deduplication", BLUE),
    }
    thin = table["deduplicated"].lt(minimum).sum()
    otherwise = (table["deduplicated"] - table["model_written"]).lt(minimum).sum()
    figure, axes = canvas(
        f"{thin} of the {len(table)} domains end with fewer than {minimum:,} prompts"
        + (f"; without the top-up, {otherwise} would" if topped_up else ""),
        rows_height(len(table), 0.14 * len(steps) + 0.04),
    )
    height = 0.84 / len(steps)
    for place, (step, (name, colour)) in enumerate(steps.items()):
        rows = np.arange(len(table)) + height * (place + 0.5) - 0.42
        bars = axes.barh(rows, table[step], height, color=colour, label=name)
        axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=7.5)
    axes.axvspan(0, minimum, color=RED, alpha=0.1, linewidth=0, label="Thin", zorder=0)
    label_rows(axes, list(table["label"]))
    axes.set_xlabel("Prompts (model-labelled; one may be in several domains)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlim(0, 1.08 * max(table["topped_up"].max(), minimum))
    legend_above(axes, columns=4)
    return figure
