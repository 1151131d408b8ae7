"""False-positive rates, the stability of the Lasso's choices, and power."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harmspectrum.analyses.audit.words import FAMILIES, KINDS
from harmspectrum.analyses.regressions.words import SPECS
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
)
from harmspectrum.report.labels import Labels

MOST_ROWS = 25


def false_positives(calibration: pd.DataFrame) -> Figure:
    calibration = calibration[~calibration["spec"].isin(["crossed", "slopes"])]
    published = calibration["spec"] == "published"
    if published.all() or not published.any():
        return blank_figure("There are no traits or features to shuffle.")
    ours, theirs = calibration.loc[~published, "rate"], calibration.loc[published, "rate"]
    families = list(calibration["family"].unique())
    figure, axes = canvas(
        f"The default tests reject {ours.min():.0%} to {ours.max():.0%} of true nulls, and the "
        f"reconstructed specs {theirs.min():.0%} to {theirs.max():.0%}",
        rows_height(len(families), 0.4),
    )
    axes.axvline(0.05, color="black", linewidth=0.8)
    for own, shift, colour, marker, label in [
        (calibration[published], -0.15, ORANGE, "s", SPECS["published"]),
        (calibration[~published], 0.15, BLUE, "o", "Default test"),
    ]:
        rows = own["family"].map(families.index) + shift
        intervals(axes, rows, own, "rate", color=colour, marker=marker, label=label)
    label_rows(axes, [FAMILIES[family] for family in families])
    axes.set(xlabel="True nulls with p < 0.05, and 95% interval (the line is 5%)", xlim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_above(axes)
    return figure


def selection_stability(
    stability: pd.DataFrame, robustness: pd.DataFrame, labels: Labels
) -> Figure:
    kept = robustness.loc[robustness["kept_by"] != "published", ["model", "term"]]
    table = stability.query("spec == 'crossed'").merge(kept, on=["model", "term"])
    if table.empty:
        return blank_figure("The Lasso kept nothing under the crossed spec.")
    shown = table.sort_values(["kept_share", "term"], ascending=[False, True]).head(MOST_ROWS)
    figure, axes = canvas(
        f"Of the {len(table)} terms kept under the crossed spec, "
        f"{table['kept_share'].ge(0.8).sum()} are kept in at least 80% of the resamples",
        rows_height(len(shown), 0.22),
    )
    axes.barh(range(len(shown)), shown["kept_share"], 0.65, color=BLUE)
    label_rows(axes, [labels(term) for term in shown["term"]])
    axes.set(
        xlabel=f"Share of {table['resamples'].max()} resamples of raters and items", xlim=(0, 1)
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def power_curves(power: pd.DataFrame, sample_sizes: pd.DataFrame) -> Figure:
    if sample_sizes.empty:
        return blank_figure("The study has no variances to plan from.")
    study = sample_sizes.iloc[0]
    kinds = list(sample_sizes["kind"].unique())
    figure, panels = canvas(
        "A trait's effect needs more raters to show, and a feature's more prompts",
        3.6,
        len(kinds),
        sharey=True,
    )
    styles = list(zip([ORANGE, GREEN, BLUE, RED], [":", "-.", "--", "-"], strict=True))
    for axes, kind in zip(panels, kinds, strict=True):
        varied, fixed = ("items", "raters") if kind == "feature" else ("raters", "items")
        curves = power[(power["kind"] == kind) & (power[fixed] == study[fixed])]
        for (effect, curve), (colour, dashes) in zip(curves.groupby("effect"), cycle(styles)):
            axes.plot(curve[varied], curve["power"], dashes, color=colour, label=f"{effect:g}")
        axes.axhline(study["target"], color=GREY, linewidth=0.8)
        axes.axvline(study[varied], color=GREY, linewidth=0.8)
        axes.set(title=KINDS[kind], xscale="log", ylim=(0, 1.02))
        axes.set_xlabel(f"{varied.capitalize()}, with {study[fixed]:,} {fixed}")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    panels[0].set_ylabel("Power at p < 0.05")
    figure.legend(
        *panels[0].get_legend_handles_labels(), title="Effect (SD)", loc="outside right center"
    )
    return figure
