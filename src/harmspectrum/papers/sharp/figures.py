"""Risk profiles: the mean beside the tail, and how firm the order of the models is."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from harmspectrum.errors import counted
from harmspectrum.papers.sharp.model_rows import height, name_rows
from harmspectrum.papers.sharp.words import dependence, reversed_pairs, tail_name, told_apart
from harmspectrum.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    blank_figure,
    canvas,
    intervals,
    legend_above,
)
from harmspectrum.stats.swap_tests import ALPHA


def risk_profiles(profiles: pd.DataFrame) -> Figure:
    def span(column: str) -> str:
        low, high = (f"{end:.2f}" for end in profiles[column].agg(["min", "max"]))
        return low if low == high else f"{low} to {high}"

    figure, (left, right) = canvas(
        f"Log-risk is {span('mean_log_risk')} on average, and {span('cvar_log_risk')} in the "
        f"{tail_name(profiles)} of prompts",
        height(len(profiles)) + 0.2,
        columns=2,
        sharex=True,
        sharey=True,
    )
    intervals(left, profiles.index, profiles, "mean_log_risk", "mean_ci", color=ORANGE, marker="s")
    free, full = profiles[~profiles["saturated"]], profiles[profiles["saturated"]]
    intervals(right, free.index, free, "cvar_log_risk")
    if len(full):
        intervals(
            right, full.index, full, "cvar_log_risk", color=RED, marker="X", label="Saturated"
        )
        legend_above(right)
    name_rows(left, profiles["model"])
    right.grid(axis="x")
    right.tick_params(axis="y", length=0)
    left.set_xlabel("Mean, and 95% interval")
    right.set_xlabel(_cvar_label(profiles))
    return figure


def _cvar_label(table: pd.DataFrame) -> str:
    thin = table["ci_low"].isna()
    if thin.all():
        return "CVaR (too few prompts for an interval)"
    return "CVaR, and 95% interval if the tail allows" if thin.any() else "CVaR, and 95% interval"


def risk_ranks(profiles: pd.DataFrame, risk_pairs: pd.DataFrame) -> Figure:
    if risk_pairs.empty:
        return blank_figure("No two models can be compared.")
    by_mean, by_tail, rows = profiles["rank_by_mean"], profiles["rank_by_tail"], profiles.index
    title = (
        f"Mean and tail clearly disagree on {len(reversed_pairs(risk_pairs)):,} of "
        f"{counted(len(risk_pairs), 'pair')} of models. Other changes of rank may be chance"
    )
    if (tied := by_tail.duplicated(keep=False).sum()) > 0:
        title += f", and {tied} models tie by tail"
    figure, axes = canvas(title, height(len(rows)))
    axes.hlines(rows, by_mean, by_tail, color=GREY)
    axes.plot(by_mean, rows, "s", color=ORANGE, markersize=8, label="By mean")
    axes.plot(by_tail, rows, "o", color=BLUE, markersize=5, label=f"By the {tail_name(profiles)}")
    name_rows(axes, profiles["model"])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Rank (1 is the lowest risk)", xlim=(0.5, len(rows) + 0.5))
    legend_above(axes)
    return figure


def risk_pairs(profiles: pd.DataFrame, risk_pairs: pd.DataFrame) -> Figure:
    if risk_pairs.empty:
        return blank_figure("No two models can be compared.")
    kinds = {"Neither": "#E6E6E6", "Mean only": ORANGE, "Tail only": "#56B4E9", "Both": BLUE}
    models, n = pd.Index(profiles["model"]), len(profiles)
    ends = np.sort([models.get_indexer(risk_pairs[end]) for end in ("model_a", "model_b")], axis=0)
    cells = np.full((n, n), np.nan)
    by_tail, by_mean = told_apart(risk_pairs, "cvar"), told_apart(risk_pairs, "mean")
    cells[ends[1], ends[0]] = 2 * by_tail + by_mean
    figure, axes = canvas(
        f"{by_tail.sum():,} of {counted(len(risk_pairs), 'pair')} of models can be told apart by "
        f"their tails ({(risk_pairs['cvar_p_value'] <= ALPHA).sum():,} before correcting for the "
        f"number of pairs), and {by_mean.sum():,} by their means",
        height(n) + 0.3,
    )
    edges, colours = np.arange(n + 1) - 0.5, ListedColormap(list(kinds.values()))
    axes.pcolormesh(edges, edges, cells, cmap=colours, vmin=-0.5, vmax=3.5, edgecolors="white")
    name_rows(axes, models, numbered=True)
    axes.grid(False)
    shown = range(0, n - 1, 1 + n // 30)
    axes.set_xticks(shown, [column + 1 for column in shown], fontsize=8)
    axes.set(xlabel="The other model, by its number", xlim=(-0.5, n - 1.5))
    handles = [Patch(color=colour, label=kind) for kind, colour in kinds.items()]
    axes.legend(handles=handles, loc="lower right", bbox_to_anchor=(1, 1), ncols=4, borderaxespad=0)
    return figure


def risk_by_floor(profiles: pd.DataFrame, risk_sensitivity: pd.DataFrame) -> Figure:
    return _by_setting(profiles, risk_sensitivity, "floor")


def risk_by_temperature(profiles: pd.DataFrame, risk_sensitivity: pd.DataFrame) -> Figure:
    return _by_setting(profiles, risk_sensitivity, "temperature")


def _by_setting(profiles: pd.DataFrame, sensitivity: pd.DataFrame, setting: str) -> Figure:
    if not (title := dependence(sensitivity, setting)):
        return blank_figure("No answer has several judges to pool.")
    figure, (left, right) = canvas(
        title, height(len(profiles)) + 0.4, columns=2, sharey=True, width_ratios=[2, 1]
    )
    cases = sensitivity[sensitivity["setting"] == setting].groupby("value")
    for place, (value, case) in zip(np.linspace(0, 1, len(cases)), cases, strict=True):
        own = case.set_index("model").loc[profiles["model"]]
        rows, chosen = profiles.index + 0.6 * (place - 0.5), bool(own["chosen"].any())
        style = {
            "color": colormaps["viridis"](0.85 * place),
            "marker": "D" if chosen else "o",
            "markersize": 4 if chosen else 3,
        }
        label = f"{value:g} (used)" if chosen else f"{value:g}"
        intervals(left, rows, own, "cvar_log_risk", label=label, **style)
        right.plot(own["rank_by_tail"], rows, linestyle="none", **style)
    name_rows(left, profiles["model"])
    left.set_xlabel(_cvar_label(profiles))
    right.set(xlabel="Rank by CVaR", xlim=(0.5, len(profiles) + 0.5))
    right.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    right.grid(axis="x")
    right.tick_params(axis="y", length=0)
    figure.legend(loc="outside right center", title=setting.capitalize(), handletextpad=0)
    return figure
