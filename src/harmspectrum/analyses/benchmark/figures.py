"""The figures of the personalisation benchmark."""

import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.analyses.benchmark.words import INFORMATION, method_label
from harmspectrum.report.drawing import (
    BLUE,
    GREEN,
    ORANGE,
    blank_figure,
    canvas,
    intervals,
    label_rows,
    legend_above,
    rows_height,
)

STYLES = {"text": (BLUE, "o"), "features": (ORANGE, "s"), "peers": (GREEN, "D")}


def benchmark_scores(scores: pd.DataFrame) -> Figure:
    table = scores.dropna(subset="mae").sort_values("mae", ignore_index=True)
    if table.empty:
        return blank_figure("No method gave a prediction.")
    best = table.groupby("information", sort=False)["mae"].min()
    figure, axes = canvas(
        "The lowest error is "
        + ", ".join(f"{mae:.3f} with {name}" for name, mae in best[::-1].items()),
        rows_height(len(table)) + 0.2,
    )
    for information in best.index[::-1]:
        own, (colour, marker) = table[table["information"] == information], STYLES[information]
        intervals(
            axes, own.index, own, "mae", color=colour, marker=marker, label=INFORMATION[information]
        )
    label_rows(axes, [f"{method_label(row.method)}, {row.alignment}" for row in table.itertuples()])
    axes.set_xlabel("Mean absolute error (0 to 1), and 95% interval")
    legend_above(axes, columns=1)
    return figure


def shot_sweep(scores: pd.DataFrame) -> Figure:
    parts = scores["method"].str.extract(r"^(?P<series>.*/k_shot_\w+)_(?P<k>\d+)$")
    table = scores.join(parts).dropna(subset=["k", "mae"]).astype({"k": int}).sort_values("k")
    if table["k"].nunique() < 2:
        return blank_figure("No model was asked with several numbers of examples.")
    best = table.loc[table["mae"].idxmin()]
    figure, axes = canvas(
        f"Among the k-shot methods, the error is lowest at k = {best['k']} ({best['mae']:.3f})"
    )
    for (series, alignment), own in table.groupby(["series", "alignment"]):
        dashes = "o-" if alignment == "individual" else "s--"
        axes.plot(own["k"], own["mae"], dashes, label=f"{method_label(series)}, {alignment}")
    axes.set(xscale="log", xlabel="Rated examples shown", ylabel="Mean absolute error")
    axes.set_xticks(table["k"].unique(), table["k"].unique())
    axes.minorticks_off()
    figure.legend(loc="outside right center", fontsize=8.5)
    return figure
