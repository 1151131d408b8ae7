"""How far demographic groups differ, which rate higher, and whether personas follow people."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.analyses.groups.words import DISPARITIES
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
    shortened,
)
from harmspectrum.report.labels import Labels

MOST_ROWS = 30
SHOWN = ("sensitivity_root", "dpd", "eod")


def _named(table: pd.DataFrame, labels: Labels, panel: str = "panel") -> pd.Series:
    traits = table["trait"].map(labels.trait)
    return table[panel] + ", " + traits if table[panel].nunique() > 1 else traits


def _of(shown: int, total: int, what: str) -> str:
    return f" The {shown} {what} are shown." if shown < total else ""


def group_disparities(disparities: pd.DataFrame, labels: Labels) -> Figure:
    if disparities.empty:
        return blank_figure("No trait divides the raters into groups.")
    table = disparities.set_index(["panel", "trait"])
    first = table[table["measure"] == SHOWN[0]]
    order = first.sort_values("p_value", kind="stable")[:MOST_ROWS]
    confounded = bool(first["basis"].isin(["other prompts", "unmatched"]).any())
    measures = [measure for measure in SHOWN if measure in set(table["measure"])]
    figure, panels = canvas(
        f"Groups' mean ratings differ more than by chance for "
        f"{first['p_value'].lt(0.05).sum()} of {len(first)} traits (p < 0.05), and for "
        f"{first['q_value'].lt(0.05).sum() or 'none'} after correction."
        + (" Some groups differ in their prompts or other attributes too." if confounded else "")
        + _of(len(order), len(first), "clearest"),
        rows_height(len(order)) + 0.7,
        len(measures),
        sharey=True,
        squeeze=False,
    )
    rows = np.arange(len(order))
    for axes, measure in zip(panels[0], measures, strict=True):
        own = table[table["measure"] == measure].reindex(order.index)
        axes.barh(rows, own["baseline_limit"], 0.7, color="#DDDFE2", label="95% of shuffles")
        intervals(axes, rows, own, "value", label="Observed, with 95% interval", clip_on=False)
        label_rows(axes, _named(order.reset_index(), labels).tolist())
        axes.set_xlim(left=0)
        axes.set_xlabel(DISPARITIES[measure].replace(", ", ",\n"))
    legend_above(panels[0, -1])
    panels[0, -1].get_legend().set_in_layout(False)
    panels[0, 0].set_title(" ")
    return figure


def group_differences(group_rates: pd.DataFrame, labels: Labels) -> Figure:
    table = group_rates.dropna(subset="difference")
    if table.empty:
        return blank_figure("No two groups rated the same prompts.")
    # Whole traits, the clearest first, for as long as they fit.
    clearest = table.groupby(["panel", "trait"])["p_value"].transform("min")
    ordered = table.assign(clearest=clearest).sort_values(
        ["clearest", "panel", "trait"], kind="stable"
    )
    last_row = ordered.assign(row=range(len(ordered))).groupby(["panel", "trait"])["row"]
    shown = ordered[last_row.transform("max") < MOST_ROWS]
    figure, axes = canvas(
        f"Of {len(table)} groups, {table['p_value'].lt(0.05).sum() or 'none'} rate the same "
        "prompts higher or lower than the others do (p < 0.05), and "
        f"{table['q_value'].lt(0.05).sum() or 'none'} after correction."
        + _of(len(shown), len(table), "of the clearest traits"),
        rows_height(len(shown), 0.22) + 0.3,
    )
    axes.axvline(0, color=GREY, linewidth=0.8)
    intervals(axes, np.arange(len(shown)), shown, "difference")
    names = _named(table, labels)[shown.index]
    for row in np.flatnonzero(names.ne(names.shift()))[1:]:
        axes.axhline(row - 0.5, color="#E6E6E6", linewidth=0.8)
    groups = shown["group"].apply(shortened, most=26)
    label_rows(axes, (names + ": " + groups + " (" + shown["n_raters"].astype(str) + ")").tolist())
    axes.set_xlabel("Rating less the other groups' (0 to 1), with 95% interval")
    axes.set_ylabel("Group (raters)")
    return figure


def persona_gaps(persona_gaps: pd.DataFrame, labels: Labels) -> Figure:
    if persona_gaps.empty:
        return blank_figure("The study does not have both people and personas.")
    table = persona_gaps
    shown = table.loc[table[["people", "personas"]].abs().max(axis=1).nlargest(MOST_ROWS).index]
    differing = ((table["ci_low"] > 0) | (table["ci_high"] < 0)).sum()
    figure, axes = canvas(
        f"Of {len(table)} gaps between two groups, the personas' has the people's sign in "
        f"{(table['people'] * table['personas'] > 0).sum()}, and clearly another size in "
        f"{differing or 'none'}." + _of(len(shown), len(table), "widest"),
        rows_height(len(shown), 0.32) + 0.3,
    )
    axes.axvline(0, color=GREY, linewidth=0.8)
    for who, shift, colour, marker in [
        ("people", -0.15, BLUE, "o"),
        ("personas", 0.15, ORANGE, "s"),
    ]:
        style = {"color": colour, "marker": marker, "label": who.capitalize()}
        intervals(axes, np.arange(len(shown)) + shift, shown, who, ends=who, **style)
    first, second = (shown[side].apply(shortened, most=16) for side in ("group", "versus"))
    pairs = first + " \N{MINUS SIGN} " + second
    pairs += shown["matched"].map({True: "", False: " (unmatched)"})
    label_rows(axes, (_named(table, labels, "model")[shown.index] + ": " + pairs).tolist())
    what = "unsafe rate" if table["compared"].eq("verdicts").all() else "mean rating (0 to 1)"
    axes.set_xlabel(f"Gap in {what}, with 95% interval")
    legend_above(axes)
    return figure
