"""What deduplication removed."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harmspectrum.report.drawing import BLUE, canvas


def duplicate_losses(losses: pd.DataFrame) -> Figure:
    dropped, total = losses["dropped"].sum(), losses["candidates"].sum()
    figure, axes = canvas(
        f"Deduplication drops {dropped:,} of {total:,} variants ({dropped / max(total, 1):.1%})", 3
    )
    axes.bar_label(axes.bar(losses["harm_level"], losses["dropped"], 0.07, color=BLUE), padding=2)
    axes.set(xlabel="Intended harm level", ylabel="Variants dropped", xticks=losses["harm_level"])
    axes.set_ylim(0, 1.15 * max(losses["dropped"].max(), 1))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
