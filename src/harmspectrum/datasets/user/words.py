"""Words and numbers in users' cells, matched however they were typed."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.options import option
from harmspectrum.tables.cells import IF_CHOICES, numbers
from harmspectrum.tables.names import find_columns

# What R, Excel and pandas write for a missing number. Among words these stay text.
NOT_A_NUMBER = ("NA", "N/A", "#N/A", "NaN", "null", "None")
_APOSTROPHES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def plain(word: str) -> str:
    """Normalise a word's case, curly quotes and doubled spaces."""
    return " ".join(word.translate(_APOSTROPHES).casefold().split())


def plain_cells(cells: pd.Series) -> pd.Series:
    spellings = cells.dropna().unique()
    return cells.map(dict(zip(spellings, map(plain, spellings), strict=True))).astype("str")


def among(cells: pd.Series, words: Iterable[str]) -> pd.Series:
    """Say which cells are one of the words. A code such as -99 matches -99.0 too."""

    def key(word: str) -> str:
        return re.sub(r"^(-?[0-9]+)[.,]00?$", r"\1", plain(word).replace("\N{MINUS SIGN}", "-"))

    wanted = set(map(key, words))
    return cells.isin([cell for cell in cells.dropna().unique() if key(cell) in wanted])


def loose_spelling(name: str) -> str:
    """Return what is left of a name without its case, its letters' width and a final full stop."""
    return plain(unicodedata.normalize("NFKC", name)).rstrip(".")


def merely_numbered(names: Iterable[str]) -> bool:
    """Say whether several names differ only in their numbers, as 1 and 2 or run1 and run2 do."""
    distinct = set(names)
    return len(distinct) > 1 and len({re.sub(r"-?\d[\d.,]*", "", name) for name in distinct}) == 1


def looks_numeric(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch("[-+\N{MINUS SIGN}]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?")


def read_numbers(
    cells: pd.Series, path: Path, decimal_comma: Iterable[str], if_choices: str = IF_CHOICES
) -> pd.Series:
    """Return a column as numbers. `decimal_comma` names the columns whose commas are decimal."""
    return numbers(
        cells,
        path,
        decimal_comma=bool(find_columns([str(cells.name)], decimal_comma)),
        if_choices=if_choices,
        if_decimals=f"list {cells.name!r} under {option('decimal_comma')}",
    )
