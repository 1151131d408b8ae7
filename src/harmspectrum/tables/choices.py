"""Telling an answer with several choices, such as "2,5", from a number with a decimal comma."""

from collections.abc import Collection
from typing import Literal

import pandas as pd

# A question seldom offers more choices, and Qualtrics numbers them from 1.
USUAL_CODES = range(1, 31)
_LIST = "(?:0|[1-9][0-9]{0,8})(?:,[1-9][0-9]{0,8})+"
_HALVES_AND_QUARTERS = {5, 25, 75}


def meaning_of_commas(
    spellings: pd.Series, separator: str | None
) -> Literal["numbers", "probably numbers", "perhaps choices"]:
    """Say what the commas in a column's distinct cells mean, given the file's `separator`."""
    with_comma = spellings[spellings.str.contains(",")]
    # No list of choices looks like 2,0 or 2,05 or -2,5, and none holds a choice twice.
    if with_comma.empty or not with_comma.str.fullmatch(_LIST).all():
        return "numbers"
    lists = [[int(code) for code in cell.split(",")] for cell in with_comma]
    if any(len(set(codes)) < len(codes) for codes in lists):
        return "numbers"
    first_codes = set(spellings.str.partition(",")[0])
    if sum(_are_codes(codes, first_codes) for codes in lists) < len(lists) / 2:
        return "numbers"
    in_steps = all(len(codes) == 2 and codes[1] in _HALVES_AND_QUARTERS for codes in lists)
    if in_steps and len(lists) >= 3:
        return "probably numbers"
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    if separator == ";" and (in_steps or any(codes != sorted(codes) for codes in lists)):
        return "probably numbers"
    return "perhaps choices"


def _are_codes(codes: list[int], first_codes: Collection[str]) -> bool:
    """An unusual code, such as 0 or 999, needs the later choices to begin some cell as well."""
    return all(code in USUAL_CODES for code in codes) or all(
        str(code) in first_codes for code in codes[1:]
    )
