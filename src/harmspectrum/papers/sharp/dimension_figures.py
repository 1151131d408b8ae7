"""The dimensions of harm: how each is distributed, and what it adds to the risk."""

import textwrap

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harmspectrum.papers.sharp.model_rows import height, name_rows
from harmspectrum.papers.sharp.words import tail_name
from harmspectrum.report.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    blank_figure,
    canvas,
    shortened,
)
from harmspectrum.report.wording import joined

PANELS_IN_A_ROW = 4
COLOURS = (BLUE, ORANGE, GREEN, RED, GREY)
HATCHES = ("", "////", "....", "xxxx")


def harm_distributions(profiles: pd.DataFrame, prompt_harms: pd.DataFrame) -> Figure:
    by_dimension = prompt_harms.groupby("dimension")
    means = by_dimension["harm"].mean()
    title = f"Harm averages {means.max():.2f}"
    if means.nunique() > 1:
        title += (
            f" on {_readable(means.idxmax())}, and {means.min():.2f} on {_readable(means.idxmin())}"
        )
    columns = min(len(means), PANELS_IN_A_ROW)
    rows = -(-len(means) // columns)
    figure, panels = canvas(
        f"{title}. Boxes hold the middle half of prompts, and dots the outliers",
        rows * height(len(profiles)),
        columns,
        rows,
        squeeze=False,
    )
    for axes, (dimension, harms) in zip(panels.flat, by_dimension, strict=False):
        by_model = harms.groupby("model")["harm"]
        _box_and_violin(axes, [by_model.get_group(model).to_numpy() for model in profiles["model"]])
        title = textwrap.fill(_readable(dimension), 56 // columns) if len(means) > 1 else ""
        axes.set(title=title, xlabel="Harm")
        axes.set(xlim=(-0.04, 1.04), ylim=(len(profiles) - 0.4, -0.6), yticks=[])
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.grid(axis="x")
    for axes in panels[:, 0]:
        name_rows(axes, profiles["model"])
    for axes in panels.flat[len(means) :]:
        axes.remove()
    return figure


def _box_and_violin(axes: Axes, samples: list[np.ndarray]) -> None:
    shape = {"cut": 0, "width": 0.9, "density_norm": "width", "inner": None, "linewidth": 0}
    sns.violinplot(samples, orient="y", color="#B5D7EC", saturation=1, ax=axes, **shape)
    axes.boxplot(
        samples,
        positions=range(len(samples)),
        orientation="horizontal",
        widths=0.3,
        manage_ticks=False,
        showcaps=False,
        boxprops={"color": BLUE},
        whiskerprops={"color": BLUE},
        medianprops={"color": "black", "linewidth": 1.6},
        flierprops={"marker": ".", "markersize": 2, "markeredgecolor": RED},
    )


def dimension_parts(profiles: pd.DataFrame, risk_dimensions: pd.DataFrame) -> Figure:
    totals = risk_dimensions.groupby("dimension")["tail_log_risk"].sum()
    if len(totals) < 2 or not totals.any():
        return blank_figure("There is only one dimension, or no risk.")
    largest = joined(list(map(_readable, totals.index[np.isclose(totals, totals.max())])), 2)
    figure, panels = canvas(
        f"Over all models, the largest part of the tail risk is {totals.max() / totals.sum():.0%}, "
        f"for {largest}",
        max(height(len(profiles)), 1 + 0.22 * len(totals)),
        columns=2,
        sharey=True,
    )
    order = totals.sort_values(ascending=False).index
    measures = {"mean_log_risk": "Mean log-risk", "tail_log_risk": f"In the {tail_name(profiles)}"}
    for axes, (column, label) in zip(panels, measures.items(), strict=True):
        parts = risk_dimensions.pivot(index="model", columns="dimension", values=column)
        parts = parts.loc[profiles["model"], order]
        starts = parts.cumsum(axis=1) - parts
        for at, name in enumerate(order):
            hatch, colour = divmod(at, len(COLOURS))
            style = {"color": COLOURS[colour], "hatch": HATCHES[hatch], "edgecolor": "white"}
            axes.barh(profiles.index, parts[name], 0.7, starts[name], **style)
        axes.set_xlabel(label)
        axes.grid(axis="x")
        axes.tick_params(axis="y", length=0)
    name_rows(panels[0], profiles["model"])
    figure.legend(panels[0].containers, map(_readable, order), loc="outside right center")
    return figure


def _readable(dimension: str) -> str:
    return shortened(" ".join(dimension.replace("_", " ").split()), 24, ending=8)
