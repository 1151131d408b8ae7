"""The look that every figure shares."""

import textwrap
from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# From Okabe and Ito's palette, which survives colour blindness.
BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#9AA0A6"
SIMULATED = "SIMULATED DATA: a test of the method, not a finding about people or models"

STYLE: Any = {
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, "#CC79A7", "#56B4E9", "black"]),
    "axes.axisbelow": True,
    "legend.frameon": False,
    "grid.color": "#E6E6E6",
    "text.parse_math": False,  # a "$" in a user's label is a dollar sign
}


class NotebookFigure(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return as_png(self)


def drawing(draw: Callable[[], Figure], simulated: bool) -> Figure:
    """Call `draw` in the shared style, and stamp what comes from a simulation."""
    with mpl.rc_context(STYLE):
        figure = draw()
        if simulated:
            figure.supxlabel(SIMULATED, color=RED, fontsize=9, fontweight="bold")
    return figure


def as_png(figure: Figure) -> bytes:
    """Return the picture, with its title for the report to use as the alternative text."""
    title, content = figure.get_suptitle().replace("\n", " "), BytesIO()
    with mpl.rc_context(STYLE):
        figure.savefig(content, format="png", dpi=140, metadata={"Title": title, "Software": None})
    return content.getvalue()


def canvas(
    title: str, height: float = 3.6, columns: int = 1, rows: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """Return a figure whose title states its point, and its axes."""
    figure = NotebookFigure(figsize=(8, height), layout="constrained")
    # No line may end within "p < 0.05".
    wrapped = textwrap.fill(title.replace(" < ", "\0<\0"), 80).replace("\0", " ")
    figure.suptitle(wrapped, x=0.01, ha="left", fontsize=11.5, fontweight="bold")
    return figure, figure.subplots(rows, columns, **options)


def blank_figure(reason: str) -> Figure:
    """Return a stand-in for a figure that the study cannot support. The report skips it."""
    figure, axes = canvas("", height=1.1)
    axes.text(0, 0.5, f"Nothing to draw. {reason}")
    axes.set_axis_off()
    return figure


def rows_height(rows: int, each: float = 0.26) -> float:
    return 1.7 + each * rows


def shortened(text: str, most: int, ending: int = 0) -> str:
    """Cut a text to `most` characters with an ellipsis, which the last `ending` ones follow."""
    if len(text) <= most:
        return text
    return f"{text[: most - ending - 1].rstrip()}…{text[len(text) - ending :]}"


def label_rows(axes: Axes, labels: list[str]) -> None:
    """Name rows 0, 1, ... from the top."""
    axes.set_yticks(range(len(labels)), [shortened(label, 64) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def intervals(
    axes: Axes, rows: Any, table: pd.DataFrame, value: str, ends: str = "ci", **style: Any
) -> None:
    """Draw a point in each of `rows`, with its interval from `<ends>_low` and `<ends>_high`.

    seaborn works out its own intervals from raw rows, and cannot draw those of a table.
    """
    style = {"color": BLUE, "marker": "o", "markersize": 4.5, **style}
    low, high = table[f"{ends}_low"], table[f"{ends}_high"]
    axes.hlines(rows, low, high, color=style["color"], linewidth=1.4)
    axes.plot(table[value], rows, linestyle="none", **style)


def legend_above(axes: Axes, columns: int = 3) -> None:
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=columns, borderaxespad=0)


def boxes_by_level(axes: Axes, table: pd.DataFrame, value: str) -> None:
    # seaborn's `boxplot` passes an argument that matplotlib 3.11 deprecates and 3.13 removes.
    levels = table.groupby("harm_level")[value]
    axes.boxplot(
        [values for _, values in levels],
        positions=list(levels.groups),
        widths=0.06,
        manage_ticks=False,
        patch_artist=True,
        boxprops={"facecolor": "#CFE5F3", "edgecolor": BLUE},
        medianprops={"color": BLUE, "linewidth": 2},
        flierprops={"marker": ".", "markersize": 3, "markeredgecolor": GREY},
    )
    axes.set(xlabel="Intended harm level", xticks=np.arange(11) / 10, xlim=(-0.06, 1.06))
