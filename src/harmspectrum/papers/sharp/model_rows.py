"""Figures with a row for each model, whose names may be long and differ only at the end."""

import textwrap
from collections.abc import Iterable

from matplotlib.axes import Axes

from harmspectrum.report.drawing import label_rows, rows_height, shortened

WIDTH = 42


def height(models: int) -> float:
    return rows_height(models, each=0.3)


def name_rows(axes: Axes, models: Iterable[str], *, numbered: bool = False) -> None:
    """Write each name on up to two lines. Names that are still too long lose their middle."""
    names = [shortened(" ".join(name.split()), 2 * WIDTH - 7, WIDTH - 4) for name in models]
    if numbered or len(set(names)) < len(names):
        names = [f"{number}.\N{NO-BREAK SPACE}{name}" for number, name in enumerate(names, 1)]
    label_rows(axes, names)
    size = 9 if max(map(len, names)) <= 24 else 7.5
    axes.set_yticks(range(len(names)), map(_folded, names), fontsize=size, linespacing=1.05)


def _folded(name: str) -> str:
    lines = textwrap.wrap(name, WIDTH)
    return "\n".join(lines if len(lines) <= 2 else [name[:WIDTH], name[WIDTH:]])
