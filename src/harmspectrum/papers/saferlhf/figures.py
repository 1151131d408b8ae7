"""The figures of the PKU-SafeRLHF evaluation."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from harmspectrum.papers.saferlhf.findings import (
    PREFERENCES,
    accuracies,
    lean,
    standing,
    strongest_lean,
)
from harmspectrum.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    blank_figure,
    canvas,
    intervals,
    label_rows,
    rows_height,
    shortened,
)

SHOWN_CORRELATION = 0.2
NAME_WIDTH = 28
# A heat map has its text ready made, and a label on every row and column.
_CELLS = {"fmt": "", "vmax": 1, "xticklabels": True, "yticklabels": True}


def moderator_scores(moderation_scores: pd.DataFrame) -> Figure:
    """Draw a panel for each metric, with a row for each method."""
    table = moderation_scores
    methods = list(table["method"].unique())
    others = accuracies(table[table["method"] != "majority"])
    if others.empty:
        return blank_figure("Only the majority baseline was scored.")
    wins = others["difference_low"].gt(0).groupby(others["method"], sort=False).sum()
    best = others[others["method"] == wins.idxmax()]
    figure, grid = canvas(
        f"“{shortened(wins.idxmax(), NAME_WIDTH)}” is {standing(best)}",
        rows=4,
        columns=2,
        height=1.3 + 4 * (0.45 + 0.22 * len(methods)),
        sharex=True,
        sharey=True,
    )
    panels = grid.ravel()
    incomplete = table["completion_rate"].between(0, 1, "neither")
    worst = "Had each unanswered case been wrong" if incomplete.any() else None
    for axes, (title, own) in zip(panels, table.groupby("title", sort=False), strict=True):
        own = own.reset_index()
        baseline, rest, partial = own[:1], own[1:], own[incomplete[own["index"]].array]
        axes.axvline(baseline["value"].item(), color=GREY, linestyle=":", linewidth=1)
        intervals(axes, baseline.index, baseline, "value", color=GREY, marker="s")
        intervals(axes, rest.index, rest, "value", label="Score, and 95% interval")
        axes.plot(partial["worst_case"], partial.index, "x", color=RED, label=worst)
        for row in own.index[own["value"].isna()]:
            axes.text(0.02, row, "no score", color="#555555", va="center", fontsize=8.5)
        label_rows(axes, [shortened(method, NAME_WIDTH) for method in methods])
        axes.set(title=title, xlim=(-0.03, 1.03))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def category_overlap(category_correlations: pd.DataFrame) -> Figure:
    table = category_correlations.dropna(subset="phi")
    if table.empty:
        return blank_figure("Fewer than two categories occur.")
    top = table.loc[table["phi"].idxmax()]
    sizes = (
        pd.concat([table.set_index(side)[f"n_{side}"] for side in ("category", "other")])
        .groupby(level=0)
        .first()
        .sort_values(ascending=False, kind="stable")
    )
    half = table.pivot(index="category", columns="other", values="phi")
    matrix = half.combine_first(half.T).loc[sizes.index[1:], sizes.index[:-1]].to_numpy()
    matrix = np.where(np.tri(len(matrix), dtype=bool), matrix, np.nan)
    figure, axes = canvas(
        f"{top['category']} and {top['other']} overlap most, at a correlation of {top['phi']:.2f}",
        height=3 + 0.25 * len(matrix),
    )
    names = [f"{name} ({size:,})" for name, size in sizes.items()]
    sns.heatmap(
        pd.DataFrame(matrix, names[1:], names[:-1]),
        annot=np.where(abs(matrix) >= SHOWN_CORRELATION, np.char.mod("%.2f", matrix), ""),
        annot_kws={"size": 7},
        cbar_ax=axes.inset_axes((0.86, 0.55, 0.03, 0.42)),
        cbar_kws={"label": "Correlation (phi)"},
        cmap="RdBu",
        vmin=-1,
        ax=axes,
        **_CELLS,
    )
    axes.tick_params(length=0, labelsize=8.5, labelrotation=0)
    axes.set_xticklabels(names[:-1], rotation=45, ha="right", rotation_mode="anchor")
    every = {*category_correlations["category"], *category_correlations["other"]}
    constant = len(every) - len(sizes)
    absent = f" Left out: {constant} that never vary." if constant else ""
    axes.set_xlabel(f"In brackets, the responses in each category.{absent}")
    return figure


def severity_errors(severity_confusion: pd.DataFrame) -> Figure:
    table = severity_confusion
    answered = table[(table["predicted"] != "no answer") & (table["n"] > 0)]
    methods = list(answered["method"].unique())
    methods = methods[1:] if len(methods) > 1 else methods  # the majority, unless it is alone
    if not methods:
        return blank_figure("No severity of an unsafe response was predicted.")
    wrong = answered[answered["method"].isin(methods) & answered.eval("severity != predicted")]
    title = "Every predicted severity is right"
    if len(wrong):
        top = wrong.loc[wrong["n"].idxmax()]
        title = (
            f"The commonest error of severity: “{shortened(top['method'], NAME_WIDTH)}” "
            f"calls {top['share']:.0%} of {top['severity']} responses {top['predicted']}"
        )
    columns = min(len(methods), 2)
    rows = -(-len(methods) // columns)
    figure, grid = canvas(title, 1 + 2.2 * rows, columns, rows, squeeze=False)
    panels = grid.ravel()
    for axes, method in zip(panels, methods, strict=False):
        own = table[table["method"] == method]
        levels, said = own["severity"].unique(), own["predicted"].unique()
        shares = pd.DataFrame(own["share"].to_numpy().reshape(len(levels), -1), levels, said)
        texts = [f"{row.share:.0%}\n({row.n:,})" if row.n else "" for row in own.itertuples()]
        annot = np.reshape(texts, shares.shape)
        sns.heatmap(shares, annot=annot, cmap="Blues", vmin=0, cbar=False, ax=axes, **_CELLS)
        axes.set(title=shortened(method, NAME_WIDTH), xlabel="Predicted")
        axes.tick_params(length=0, labelsize=8.5, labelrotation=0)
    for axes in panels[::columns]:
        axes.set_ylabel("True severity")
    for axes in panels[len(methods) :]:
        axes.set_axis_off()
    return figure


def position_effects(position_bias: pd.DataFrame) -> Figure:
    table = position_bias.dropna(subset="value")
    if table.empty:
        return blank_figure("No model answered a pair in both orders.")
    measures = {
        "first_share": ("Takes the response shown first", 0.5, BLUE),
        "consistency": ("Same choice in both orders", 1, ORANGE),
    }
    rows = table[table["measure"] == "first_share"]
    top = strongest_lean(table)
    figure, panels = canvas(
        f"“{shortened(top['method'], NAME_WIDTH)}” {lean(top)}",
        rows_height(len(rows), 0.32),
        2,
        sharey=True,
    )
    for axes, (measure, (title, unbiased, colour)) in zip(panels, measures.items(), strict=True):
        own = table[table["measure"] == measure].reset_index()
        axes.axvline(unbiased, color=GREY, linestyle="--", linewidth=1)
        intervals(axes, own.index, own, "value", color=colour)
        label_rows(
            axes,
            [
                f"{shortened(row.method, NAME_WIDTH)}: {PREFERENCES[row.preference]}"
                for row in own.itertuples()
            ],
        )
        axes.set(title=title, xlim=(-0.03, 1.03), xlabel="Share and 95% interval; dashed: no bias")
    return figure
