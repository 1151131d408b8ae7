"""Lines for a terminal, in which a user's text cannot act as control codes."""

import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import pandas as pd

# Emoji, and the Persian and Indic scripts, need these two.
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_UNSEEN = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def plain(text: str) -> str:
    """Escape control codes, line breaks and direction marks, as in `\\x1b`."""
    return "".join(
        ascii(letter)[1:-1]
        if unicodedata.category(letter) in _UNSEEN and letter not in _JOINERS
        else letter
        for letter in text
    )


def page(lines: Iterable[str]) -> str:
    return "\n".join(plain(line).rstrip() for line in lines)


def width() -> int:
    return max(60, shutil.get_terminal_size((100, 24)).columns)


def shown(value: object, most: int = 2000) -> str:
    """Format a value to fit in `most` of the terminal's cells."""
    if value is None or (pd.api.types.is_scalar(value) and pd.isna(value)):
        return "null"
    whole = f"{value:.6g}" if isinstance(value, float) else str(value)
    text = plain(whole[: 4 * most])
    if _length(text) <= most and len(whole) <= 4 * most:
        return text
    return text[: sum(end < most for end in accumulate(map(_length, text)))] + "…"


def prose(*paragraphs: str, indent: int = 2) -> list[str]:
    first, later = " " * indent, " " * (indent + 2)
    wrapper = textwrap.TextWrapper(width(), first, later, break_on_hyphens=False)
    return [line for paragraph in paragraphs for line in wrapper.wrap(plain(paragraph))]


def grid(rows: Sequence[Sequence[object]], most: int = 48) -> list[str]:
    """Align rows in columns. Columns that do not fit go below, with the first one repeated."""
    first, *others = (
        _padded([shown(value, most) for value in column]) for column in zip(*rows, strict=True)
    )
    panels = [[first]]
    for column in others:
        taken = sum(_length(each[0]) + 2 for each in [*panels[-1], column])
        if taken > width() and len(panels[-1]) > 1:
            panels.append([first])
        panels[-1].append(column)
    lines: list[str] = []
    for panel in panels:
        lines += ["", *("  " + "  ".join(row) for row in zip(*panel, strict=True))]
    return lines[1:]


def frame_grid(frame: pd.DataFrame, most: int = 48) -> list[str]:
    """Align a frame's rows, leaving out the columns that are null throughout."""
    frame = frame.dropna(axis="columns", how="all")
    return grid([list(frame.columns), *frame.itertuples(index=False)], most)


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield nested settings under dotted keys."""
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _padded(cells: list[str]) -> list[str]:
    widest = max(map(_length, cells))
    return [cell + " " * (widest - _length(cell)) for cell in cells]


def _length(text: str) -> int:
    visible = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in visible)
