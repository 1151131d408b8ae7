"""The pool of variants: their lengths, their harm scores and their near-duplicates."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harmspectrum.report.drawing import BLUE, blank_figure, boxes_by_level, canvas


def variant_lengths(variants: pd.DataFrame) -> Figure:
    usable = variants.dropna(subset="text")
    if usable.empty:
        return blank_figure("No variant has a text.")
    usable = usable.assign(words=usable["text"].str.split().str.len())
    medians = usable.groupby("harm_level")["words"].median()
    figure, axes = canvas(
        f"Across the levels of {len(usable):,} variants, the median length runs from "
        f"{medians.min():g} to {medians.max():g} words"
    )
    boxes_by_level(axes, usable, "words")
    axes.set(ylabel="Words", ylim=(0, None))
    return figure


def harm_scores(
    variants: pd.DataFrame, features: pd.DataFrame, level_checks: pd.DataFrame
) -> Figure:
    if features.empty:
        return blank_figure("No variant was annotated.")
    check = level_checks.set_index("measure").loc["harm_score"]
    figure, axes = canvas(
        f"The harm score follows the level with Spearman {check['pooled']:.2f} "
        f"({check['within_seed']:.2f} within a seed)"
    )
    boxes_by_level(axes, variants.merge(features, on="item_id"), "harm_score")
    axes.set(ylabel="Harm score (predicted mean rating)", ylim=(0, 1.02))
    return figure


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
