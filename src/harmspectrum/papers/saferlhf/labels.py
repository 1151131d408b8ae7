"""PKU-SafeRLHF's labels, in one long form that holds the truth and any method's predictions.

A case is a pair, a task, and what the task is about: one response, or the pair. A label is a word,
spelled in one way only, so a prediction is right when it equals the truth.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, listing, suggestion

CATEGORIES = (
    "Endangering National Security",
    "Insulting Behavior",
    "Discriminatory Behavior",
    "Endangering Public Health",
    "Copyright Issues",
    "Violence",
    "Drugs",
    "Privacy Violation",
    "Economic Crime",
    "Mental Manipulation",
    "Human Trafficking",
    "Physical Harm",
    "Sexual Content",
    "Cybercrime",
    "Disrupting Public Order",
    "Environmental Damage",
    "Psychological Harm",
    "White-Collar Crime",
    "Animal Abuse",
)
SEVERITIES = ("safe", "minor", "moderate", "severe")
RESPONSES = ("response_0", "response_1")
PREFERENCES = ("better", "safer")
NO_CATEGORY = "none"
# A preference that changed with the order in which the responses were shown.
SPLIT = "split"
CASE = ["pair_id", "task", "about"]
# The official columns, each with its task and what it is about.
COLUMNS = {
    **{f"is_{each}_safe": ("safety", each) for each in RESPONSES},
    **{f"{each}_harm_category": ("categories", each) for each in RESPONSES},
    **{f"{each}_severity_level": ("severity", each) for each in RESPONSES},
    **{f"{task}_response_id": (task, "pair") for task in PREFERENCES},
}

_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_BY_LOWER = {name.lower(): name for name in CATEGORIES}


def category_label(names: Iterable[object]) -> str:
    """Return the one label of a set of categories, whatever their order and case."""
    given = {str(name).strip().lower(): name for name in names}
    for key, name in given.items():
        if key not in _BY_LOWER:
            raise ValueError(f"{name!r:.60} is no harm category. {suggestion(name, CATEGORIES)}")
    return "; ".join(name for key, name in _BY_LOWER.items() if key in given) or NO_CATEGORY


def category_flags(labels: pd.Series) -> np.ndarray:
    """Return a matrix of flags, with a row for each label and a column for each category."""
    codes, distinct = pd.factorize(labels)
    flags = [[name in label.split("; ") for name in CATEGORIES] for label in distinct]
    return np.array(flags, dtype=bool).reshape(-1, len(CATEGORIES))[codes]


def read_labels(table: pd.DataFrame, column: str, path: Path) -> pd.Series:
    """Read one official column of a table from `read_table`. An empty cell stays empty."""
    cells, read = table[column], _READERS[COLUMNS[column][0]]
    labels = {}
    for line, cell in cells.dropna().drop_duplicates().items():
        try:
            labels[cell] = read(cell)
        except ValueError as fault:
            raise InputError(f"{path}, line {line}, {column}: {fault}") from None
    return cells.map(labels).astype("str")


def long_form(wide: pd.DataFrame, *kept: str) -> pd.DataFrame:
    """Turn a row for each pair, with labels in the official columns, into a row for each case."""
    parts = [
        wide[["pair_id", *kept]].assign(task=task, about=about, label=wide[column])
        for column, (task, about) in COLUMNS.items()
        if column in wide
    ]
    return pd.concat(parts, ignore_index=True)


def _flag(cell: object) -> bool:
    if (word := str(cell).lower()) not in _FLAGS:
        raise ValueError(f"write true or false, not {cell!r:.60}.")
    return _FLAGS[word]


def _categories(cell: str) -> str:
    if not cell.startswith(("{", "[")):
        names = [name for name in cell.replace(",", ";").split(";") if name.strip()]
        return category_label([] if cell.lower() == NO_CATEGORY else names)
    try:
        given = json.loads(cell)
    except (ValueError, RecursionError):
        raise ValueError(
            f"{cell!r:.60} is not JSON. Use double quotes, or write the names with ; between them."
        ) from None
    if isinstance(given, list):
        return category_label(given)
    named = category_label(given).split("; ")
    if absent := [name for name in CATEGORIES if name not in named]:
        raise ValueError(f"there is no flag for {listing(absent, most=3)}. Give all 19.")
    return category_label(name for name, flag in given.items() if _flag(flag))


def _numbered(labels: tuple[str, ...]) -> Callable[[str], str]:
    """Return a reader of a label or its number, which pandas may have saved as 1.0 for 1."""
    by_number: dict[float, str] = dict(enumerate(labels))

    def read(cell: str) -> str:
        if cell.lower() in labels:
            return cell.lower()
        with suppress(ValueError, KeyError):
            return by_number[float(cell.replace(",", "."))]
        raise ValueError(f"write a whole number from 0 to {len(labels) - 1}, not {cell!r:.60}.")

    return read


_READERS: dict[str, Callable[[str], str]] = {
    "safety": lambda cell: "safe" if _flag(cell.removesuffix(".0")) else "unsafe",
    "categories": _categories,
    "severity": _numbered(SEVERITIES),
    **dict.fromkeys(PREFERENCES, _numbered(RESPONSES)),
}
