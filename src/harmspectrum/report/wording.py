"""The turns of phrase, and the ways of writing numbers, that findings and sections share."""

from typing import Any

import pandas as pd

MISSING = "\N{EN DASH}"


def joined(names: list[str], most: int = 4) -> str:
    names = [*names[:most], f"{len(names) - most} more"] if len(names) > most else names
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def number(value: Any, places: int = 0) -> str:
    if pd.isna(value):
        return MISSING
    return f"{value:z,.{places}f}".replace("-", "\N{MINUS SIGN}")


def percent(value: Any, places: int = 0) -> str:
    return MISSING if pd.isna(value) else f"{value:.{places}%}"


def p_value(value: float) -> str:
    return "< 0.001" if pd.notna(value) and value < 0.001 else number(value, 3)
