"""The prompts in each domain, and the effect of changing one attribute of the context."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from harmspectrum.report.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    blank_figure,
    canvas,
    intervals,
    label_rows,
    legend_above,
    rows_height,
    shortened,
)
from harmspectrum.report.labels import Labels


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


def context_changes(context_changes: pd.DataFrame, labels: Labels) -> Figure:
    table = context_changes
    if not (tested := table["q_value"].count()):
        return blank_figure("No change has two prompts with a usable answer under both contexts.")
    models = table.groupby("model", sort=False)
    changes = table.drop_duplicates("persona")
    figure, (scores, flips) = canvas(
        f"{table['q_value'].lt(0.05).sum()} of {tested} changes of one attribute "
        "move a model's score (q < 0.05)",
        rows_height(len(changes), 0.26 + 0.12 * len(models)),
        columns=2,
        sharey=True,
    )
    styles = zip(cycle([BLUE, ORANGE, GREEN, RED]), cycle("osD^v"))
    for place, ((model, own), (colour, marker)) in enumerate(zip(models, styles, strict=False)):
        rows = np.arange(len(own)) + 0.6 * ((place + 0.5) / len(models) - 0.5)
        intervals(scores, rows, own, "difference", color=colour, marker=marker, label=model)
        intervals(flips, rows, own, "flip_rate", "flip", color=colour, marker=marker)
    names = [
        "No change: asked again"
        if pd.isna(attribute)
        else "{}\n{} \u2192 {}".format(
            *(shortened(each, 20) for each in (labels(attribute), *ends))
        )
        for attribute, *ends in changes[["attribute", "before", "after"]].to_numpy()
    ]
    for axes in (scores, flips):
        label_rows(axes, names)
        axes.axhspan(-0.6, 0.5, color="#F3F4F5", zorder=0)
    scores.axvline(0, color=GREY, linewidth=1)
    scores.set_xlabel("Change in score (0 to 1),\nand 95% interval")
    flips.set_xlabel("Verdicts that flip,\nand 95% interval")
    flips.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    flips.legend(
        *scores.get_legend_handles_labels(),
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=2,
        borderaxespad=0,
    )
    return figure
