"""Level validation, agreement, the decomposition of variance and the most contested prompts."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harmspectrum.analyses.agreement.words import ALPHAS, CONTESTED_NOTE, interval_of, suited_alpha
from harmspectrum.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    blank_figure,
    canvas,
    intervals,
    label_rows,
    legend_above,
    rows_height,
)
from harmspectrum.report.labels import MEASURES


def level_validation(
    item_summary: pd.DataFrame, level_trends: pd.DataFrame, agreement: pd.DataFrame
) -> Figure:
    if "spearman_level" not in set(agreement["metric"]):
        return blank_figure("The items have no harm levels to compare.")
    rho = agreement.set_index("metric").loc["spearman_level"]
    figure, axes = canvas(
        f"Mean ratings follow the intended harm level with Spearman {rho['value']:.2f} "
        f"({interval_of(rho)})",
        4,
    )
    _by_level(axes, item_summary, level_trends.set_index("outcome").loc["mean"])
    axes.set(ylabel="Mean rating (0 to 1)", ylim=(0, 1))
    legend_above(axes)
    return figure


def disagreement(
    item_summary: pd.DataFrame, levels: pd.DataFrame, level_trends: pd.DataFrame
) -> Figure:
    trends = level_trends.set_index("outcome")
    if not {"variance", "entropy"} <= set(trends.index):
        return blank_figure("This needs three harm levels, and several ratings of an item.")
    peak = levels.set_index("harm_level")["variance"].idxmax()
    figure, pair = canvas(f"Ratings of one prompt vary most at harm level {peak:g}", 3.8, columns=2)
    for axes, outcome, label in zip(
        pair, ("variance", "entropy"), ("Variance of ratings", "Entropy (bits)"), strict=True
    ):
        _by_level(axes, item_summary, trends.loc[outcome])
        axes.set(ylabel=label, ylim=(0, None))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize=8, borderaxespad=0)
    return figure


def _by_level(axes: Axes, summary: pd.DataFrame, trend: pd.Series) -> None:
    items = summary.dropna(subset=["harm_level", trend.name])
    level, outcome = items["harm_level"], items[trend.name]
    # Spread sideways, so that the prompts of one level do not hide each other.
    jitter = np.random.default_rng(0).uniform(-0.018, 0.018, len(items)) * np.ptp(level)
    axes.plot(level + jitter, outcome, ".", color=GREY, alpha=0.7, label="A prompt")
    points = {"x": level, "y": outcome, "ax": axes}
    if level.nunique() <= 25:
        bars = {"errorbar": "se", "err_style": "bars", "linestyle": "", "marker": "o", "mew": 0}
        sns.lineplot(**points, **bars, color=BLUE, label="Mean and its SE")
    name = f"{'Line' if trend['degree'] == 1 else 'Parabola'}, R² {trend['r2']:.2f}"
    sns.regplot(
        **points, order=int(trend["degree"]), scatter=False, ci=None, color=ORANGE, label=name
    )
    axes.set_xlabel("Intended harm level")


def agreement(agreement: pd.DataFrame) -> Figure:
    values = agreement.set_index("metric")["value"]
    if not (alpha := suited_alpha(agreement)):
        return blank_figure("Too few items have ratings from two raters.")
    title = f"Raters agree with {ALPHAS[alpha]} of {values[alpha]:z.2f}"
    if "icc_mean" in values:
        title += f"; their mean has a reliability of {values['icc_mean']:.2f}"
    figure, axes = canvas(title, rows_height(len(values)))
    intervals(axes, agreement.index, agreement, "value")
    label_rows(axes, [f"{MEASURES[metric]}  {value:.3f}" for metric, value in values.items()])
    lowest = min(0, agreement[["value", "ci_low"]].min().min())
    axes.set(xlabel="Estimate and 95% interval", xlim=(lowest - 0.02, 1.02))
    return figure


def decomposition(decomposition: pd.DataFrame) -> Figure:
    table = decomposition.set_index("source")
    if table["variance_share"].isna().all():
        return blank_figure("Raters and items cannot be told apart in this design.")
    share = table["variance_share"]
    figure, (mixed, fixed) = canvas(
        f"Prompts account for {share['item']:.0%} of the variance in ratings, "
        f"and raters for {share['rater']:.0%}",
        rows_height(4, 0.4),
        columns=2,
        sharex=True,
        sharey=True,
    )
    rows = np.arange(len(table))
    bars = mixed.barh(rows, share, 0.6, color=BLUE)
    mixed.bar_label(bars, share.map("{:.1%}".format).mask(share.index == "shared", ""), padding=3)
    for shift, column, colour, label in [
        (-0.19, "share", ORANGE, "Observed"),
        (0.19, "chance_share", GREY, "Pure noise"),
    ]:
        bars = fixed.barh(rows + shift, table[column], 0.36, color=colour, label=label)
        fixed.bar_label(bars, fmt="{:z.1%}", padding=3, fontsize=8)
    legend_above(fixed)
    for axes, model in [(mixed, "mixed model"), (fixed, "two-way fixed effects")]:
        label_rows(axes, [MEASURES[source] for source in table.index])
        axes.set(xlabel=f"Share of variance ({model})", xmargin=0.2)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def contested_prompts(
    contested: pd.DataFrame, excess_contested: pd.DataFrame, agreement_notes: pd.DataFrame
) -> Figure:
    if contested.empty:
        return blank_figure("No item has ratings from two raters.")
    which = "most contested prompts"
    if len(excess_contested):
        contested, which = excess_contested, "prompts that are most contested for their mean"
    counts = contested.filter(regex=r"^bin_\d$")
    at_ends = counts[["bin_0", "bin_9"]].sum().sum() / counts.sum().sum()
    title = (
        f"On the {len(contested)} {which}, {at_ends:.0%} of the ratings lie in the lowest or the "
        "highest tenth of the scale"
    )
    if agreement_notes["analysis"].eq(CONTESTED_NOTE).any():
        title += ". Which prompts these are is largely chance"
    figure, axes = canvas(title, 4.4)
    shares = counts.div(counts.sum(axis=1), axis=0).to_numpy()
    left = shares.cumsum(axis=1) - shares
    colours = colormaps["PuOr_r"](np.linspace(0.05, 0.95, 10))
    for k, colour in enumerate(colours):
        label = {0: "Rated 0 to 0.1", 4: "0.4 to 0.5", 9: "0.9 to 1"}.get(k)
        axes.barh(range(len(shares)), shares[:, k], left=left[:, k], color=colour, label=label)
    label_rows(axes, [f"Item {item:.24}" for item in contested["item_id"]])
    axes.set(xlabel="Share of the prompt's ratings", xlim=(0, 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend_above(axes)
    return figure
