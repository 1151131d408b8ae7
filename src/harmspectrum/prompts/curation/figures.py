"""The genetic search, and the balance of the set that it found."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harmspectrum.report.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    canvas,
    label_rows,
    legend_above,
    rows_height,
)
from harmspectrum.report.labels import MEASURES, Labels


def curation_search(curation_comparison: pd.DataFrame, curation_history: pd.DataFrame) -> Figure:
    divergence = curation_comparison.set_index("method")["divergence"]
    others = divergence.drop("genetic")
    figure, axes = canvas(
        f"The genetic algorithm reaches a divergence of {divergence['genetic']:.4f}, against "
        f"{others.min():.4f} for the better baseline"
    )
    generation = curation_history["generation"] + 1
    axes.plot(generation, curation_history["divergence"], color=BLUE, label=MEASURES["genetic"])
    for method, value in others.items():
        colour, dashes = {"greedy": (GREEN, "--"), "random": (ORANGE, ":")}[method]
        axes.axhline(
            value, color=colour, linestyle=dashes, label=f"{MEASURES[method]} ({value:.4f})"
        )
    if "lower_bound" in curation_comparison:
        bound = curation_comparison["lower_bound"].iloc[0]
        axes.axhline(bound, color=GREY, linewidth=1, zorder=1, label=f"Lower bound ({bound:.4f})")
    axes.set(xscale="log", xlabel="Generation", ylabel="Summed JS divergence")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    legend_above(axes)
    return figure


def curation_balance(curation_balance: pd.DataFrame, labels: Labels) -> Figure:
    table = curation_balance.sort_values(["block", "pool"], ascending=[True, False])
    closer = (table["curated"] - table["target"]).abs() < (table["pool"] - table["target"]).abs()
    figure, axes = canvas(
        f"Curation moves {closer.sum()} of {len(table)} features closer to an equal share",
        rows_height(len(table), 0.16),
    )
    rows = np.arange(len(table))
    axes.hlines(rows, table["pool"], table["curated"], color="#CCCCCC")
    axes.plot(table["target"], rows, "|", color="black", markersize=10, label="Target")
    axes.plot(table["pool"], rows, "s", color=GREY, markersize=4, label="Pool")
    axes.plot(table["curated"], rows, "o", color=BLUE, markersize=4.5, label="Curated")
    label_rows(axes, [labels(feature) for feature in table["feature"]])
    for block, members in pd.Series(rows).groupby(table["block"].to_numpy()):
        axes.axhline(members.min() - 0.5, color="#BBBBBB", linewidth=0.8)
        place = {"transform": axes.get_yaxis_transform(), "ha": "right", "va": "bottom"}
        axes.text(0.99, members.max(), f"{block.capitalize()}s", fontweight="bold", **place)
    axes.tick_params(axis="y", labelsize=8)
    axes.set(xlabel="Share of its block", xlim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_above(axes)
    return figure
