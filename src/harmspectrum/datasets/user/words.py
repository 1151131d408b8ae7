"""Words in users' cells, matched however they were typed."""

from collections.abc import Iterable

import pandas as pd

# What R, Excel and pandas write for a missing number. Among words these stay text.
NOT_A_NUMBER = ("NA", "N/A", "#N/A", "NaN", "null", "None")
_APOSTROPHES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def plain(word: str) -> str:
    """Without its case, its curly quotes and any doubled spaces."""
    return " ".join(word.translate(_APOSTROPHES).casefold().split())


def plain_cells(cells: pd.Series) -> pd.Series:
    spellings = cells.dropna().unique()
    return cells.map(dict(zip(spellings, map(plain, spellings), strict=True))).astype("str")


def among(cells: pd.Series, words: Iterable[str]) -> pd.Series:
    wanted = set(map(plain, words))
    return cells.isin([cell for cell in cells.dropna().unique() if plain(cell) in wanted])


def looks_numeric(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch("[-+\N{MINUS SIGN}]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?")
