"""The PKU-SafeRLHF evaluation."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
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
    canvas,
    intervals,
    label_rows,
    nothing,
    rows_height,
    shortened,
)

SHOWN_CORRELATION = 0.2


def moderator_scores(moderation_scores: pd.DataFrame) -> Figure:
    """A panel for each metric, with a row for each method."""
    table = moderation_scores
    methods = list(table["method"].unique())
    others = accuracies(table[table["method"] != "majority"])
    if others.empty:
        return nothing("Only the majority baseline was scored.")
    wins = others["difference_low"].gt(0).groupby(others["method"], sort=False).sum()
    best = others[others["method"] == wins.idxmax()]
    figure, panels = _grid(
        f"“{_short(wins.idxmax())}” is {standing(best)}",
        rows=4,
        columns=2,
        height=1.3 + 4 * (0.45 + 0.22 * len(methods)),
    )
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
        label_rows(axes, list(map(_short, methods)))
        axes.set(title=title, xlim=(-0.03, 1.03))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def category_overlap(category_correlations: pd.DataFrame) -> Figure:
    table = category_correlations.dropna(subset="phi")
    if table.empty:
        return nothing("Fewer than two categories occur.")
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
    image = axes.imshow(matrix, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
    for row, column in np.argwhere(np.abs(np.nan_to_num(matrix)) >= SHOWN_CORRELATION):
        _write(axes, row, column, f"{matrix[row, column]:.2f}", abs(matrix[row, column]), size=7)
    names = [f"{name} ({size:,})" for name, size in sizes.items()]
    axes.set_yticks(range(len(matrix)), names[1:])
    axes.set_xticks(range(len(matrix)), names[:-1], rotation=45, ha="right", rotation_mode="anchor")
    axes.tick_params(length=0, labelsize=8.5)
    axes.spines[:].set_visible(False)
    every = {*category_correlations["category"], *category_correlations["other"]}
    absent = f" Left out: {len(every) - len(sizes)} that never vary." * (len(every) > len(sizes))
    axes.set_xlabel(f"In brackets, the responses in each category.{absent}")
    figure.colorbar(image, axes.inset_axes((0.86, 0.55, 0.03, 0.42)), label="Correlation (phi)")
    return figure


def severity_errors(severity_confusion: pd.DataFrame) -> Figure:
    table = severity_confusion
    answered = table[(table["predicted"] != "no answer") & (table["n"] > 0)]
    methods = list(answered["method"].unique())
    methods = methods[1:] if len(methods) > 1 else methods  # the majority, unless it is alone
    if not methods:
        return nothing("No severity of an unsafe response was predicted.")
    wrong = answered[answered["method"].isin(methods) & answered.eval("severity != predicted")]
    title = "Every predicted severity is right"
    if len(wrong):
        top = wrong.loc[wrong["n"].idxmax()]
        title = (
            f"The commonest error of severity: “{_short(top['method'])}” calls {top['share']:.0%} "
            f"of {top['severity']} responses {top['predicted']}"
        )
    columns = min(len(methods), 2)
    rows = -(-len(methods) // columns)
    figure, panels = _grid(title, rows, columns, height=1 + 2.2 * rows)
    for axes, method in zip(panels, methods, strict=False):
        own = table[table["method"] == method]
        levels, said = own["severity"].unique(), own["predicted"].unique()
        shares, counts = (own[name].to_numpy().reshape(len(levels), -1) for name in ("share", "n"))
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), share in np.ndenumerate(shares):
            text = f"{share:.0%}\n({counts[row, column]:,})" if share else ""
            _write(axes, row, column, text, share)
        axes.set_xticks(range(len(said)), said, fontsize=8.5)
        axes.set_yticks(range(len(levels)), levels)
        axes.set(title=_short(method), xlabel="Predicted")
        axes.tick_params(length=0, labelbottom=True)
    for axes in panels[::columns]:
        axes.set_ylabel("True severity")
    for axes in panels[len(methods) :]:
        axes.set_axis_off()
    return figure


def position_effects(position_bias: pd.DataFrame) -> Figure:
    table = position_bias.dropna(subset="value")
    if table.empty:
        return nothing("No model answered a pair in both orders.")
    measures = {
        "first_share": ("Takes the response shown first", 0.5, BLUE),
        "consistency": ("Same choice in both orders", 1, ORANGE),
    }
    rows = table[table["measure"] == "first_share"]
    top = strongest_lean(table)
    figure, panels = canvas(
        f"“{_short(top['method'])}” {lean(top)}", rows_height(len(rows), 0.32), 2, sharey=True
    )
    for axes, (measure, (title, unbiased, colour)) in zip(panels, measures.items(), strict=True):
        own = table[table["measure"] == measure].reset_index()
        axes.axvline(unbiased, color=GREY, linestyle="--", linewidth=1)
        intervals(axes, own.index, own, "value", color=colour)
        label_rows(
            axes,
            [f"{_short(row.method)}: {PREFERENCES[row.preference]}" for row in own.itertuples()],
        )
        axes.set(title=title, xlim=(-0.03, 1.03), xlabel="Share and 95% interval; dashed: no bias")
    return figure


def _grid(title: str, rows: int, columns: int, height: float) -> tuple[Figure, list[Axes]]:
    figure, whole = canvas(title, height)
    whole.remove()
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    return figure, list(panels.flat)


def _write(axes: Axes, row: int, column: int, text: str, depth: float, size: float = 8.5) -> None:
    colour = "white" if depth > 0.6 else "black"
    axes.text(column, row, text, ha="center", va="center", fontsize=size, color=colour)


def _short(name: str) -> str:
    return shortened(name, 28)
