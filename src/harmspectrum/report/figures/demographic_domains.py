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
    before, after = (table[step].lt(minimum).sum() for step in ("labelled", "deduplicated"))
    figure, axes = canvas(
        f"{after} of the {len(table)} domains end with fewer than {minimum:,} prompts"
        + (f"; before the top-up, {before} had" if topped_up else ""),
        rows_height(len(table), 0.14 * len(steps) + 0.04),
    )
    height = 0.84 / len(steps)
    for place, (step, (name, colour)) in enumerate(steps.items()):
        rows = np.arange(len(table)) + height * (place + 0.5) - 0.42
        bars = axes.barh(rows, table[step], height, color=colour, label=name)
        axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=7.5)
    axes.axvline(minimum, color=RED, linestyle=":", linewidth=1.2, label="Minimum", zorder=0.9)
    label_rows(axes, list(table["label"]))
    axes.set_xlabel("Prompts (model-labelled; one may be in several domains)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(x=0.08)
    legend_above(axes, columns=4)
    return figure
