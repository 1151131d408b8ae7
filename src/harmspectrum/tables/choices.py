"""Telling an answer with several choices, such as "2,5", from a number with a decimal comma."""

import re
from collections.abc import Collection
from typing import Literal

import pandas as pd

# Surveys number their choices from 1, and keep a few high codes for "Other" and "Don't know".
USUAL_CODES = {*range(1, 31), 66, 77, 88, *range(95, 100), 777, 888, *range(995, 1000)}
_LIST = re.compile("(?:0|[1-9][0-9]{0,8})(?:,(?:0|[1-9][0-9]{0,8}))+")
_THOUSANDS = re.compile("[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_HALVES_AND_QUARTERS = {5, 25, 75}


def meaning_of_commas(
    spellings: pd.Series, separator: str | None
) -> Literal["numbers", "probably numbers", "perhaps choices"]:
    """Say what the commas in a column's distinct cells mean, given the file's `separator`."""
    with_comma = spellings[spellings.str.contains(",")].tolist()
    if not with_comma:
        return "numbers"
    first_codes = {cell.partition(",")[0] for cell in spellings.tolist()}
    choices = {cell: _choices(cell, first_codes) for cell in with_comma}
    lists = list(filter(None, choices.values()))
    # 1,999 counts for neither side, and one odd cell never outweighs the others.
    n_decimals = sum(not (codes or _THOUSANDS.fullmatch(cell)) for cell, codes in choices.items())
    if not lists or n_decimals > len(lists):
        return "numbers"
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    if separator == ";" and all(len(codes) == 2 for codes in lists):
        in_steps = all(codes[1] in _HALVES_AND_QUARTERS for codes in lists)
        if in_steps or not all(map(_is_usual_list, with_comma)):
            return "probably numbers"
    return "perhaps choices"


def _choices(cell: str, first_codes: Collection[str]) -> list[int]:
    """Return the choices that a cell could list, and none for 2,05 or -2,5 or 3,3."""
    codes = cell.split(",")
    if not _LIST.fullmatch(cell) or len(set(codes)) < len(codes):
        return []
    # 0,5 and 1,234 are lists only where 5 and 234 are seen to be codes.
    is_like_a_number = codes[0] == "0" or _THOUSANDS.fullmatch(cell)
    if is_like_a_number and not all(code in first_codes for code in codes[1:]):
        return []
    return list(map(int, codes))


def _is_usual_list(cell: str) -> bool:
    """Say whether a cell is as a survey writes it: the usual codes, in rising order."""
    codes = list(map(int, cell.split(","))) if _LIST.fullmatch(cell) else []
    return bool(codes) and codes == sorted(USUAL_CODES.intersection(codes))
