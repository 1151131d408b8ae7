"""What Qualtrics adds to a table: extra header rows, previews, and columns of its own.

Qualtrics translates the questions' text but not the columns' names, so nothing here reads the text.
"""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.tables.names import find_columns

RESPONSE, STATUS, DURATION = "ResponseId", "Status", "Duration (in seconds)"
RESPONSE_ID = r"[Rr]_\w+"
# What becomes of a row, by its status as a numeric value or as English choice text.
KEPT, PREVIEW, SPAM = "", "Previews and tests left out", "Rows left out as spam"
STATUSES = {
    **dict.fromkeys(["0", "ip address", "normal", "4", "imported", "16", "offline"], KEPT),
    **dict.fromkeys(["1", "survey preview", "2", "survey test"], PREVIEW),
    **dict.fromkeys(["17", "offline survey preview", "9", "survey preview spam"], PREVIEW),
    **dict.fromkeys(["8", "spam", "12", "imported spam"], SPAM),
}
# Columns whose names begin like a question's: fraud scores, timings, display orders and free text.
BOOKKEEPING = re.compile(
    r"Q_(Recaptcha|RelevantID|BallotBox|Duplicate|TotalDuration|Language|URL)\w*"
    r"|.+_(First Click|Last Click|Page Submit|Click Count|TEXT|DO|DO_.+)"
)
_IMPORT_ID = r"""\{\s*["']ImportId["']\s*:"""
# A response has a digit or an id in each of these columns, and the row of questions has neither.
_FILLED_BY_QUALTRICS = {
    **dict.fromkeys([RESPONSE, "StartDate", "EndDate", "RecordedDate", DURATION], r"\d|^[Rr]_"),
    "V1": f"^{RESPONSE_ID}$",
}


def count_extra_headers(table: pd.DataFrame, path: Path) -> int:
    """Return how many of the first rows are the questions' text or their import ids: 0, 1 or 2."""
    # Further down, the first columns are enough, and much quicker in a large table.
    places = sorted({*_import_id_rows(table.head(2)), *_import_id_rows(table.iloc[:, :2])})
    if not places:
        return int(_starts_with_questions(table))
    under_a_response = places[0] > 1 or (places[0] == 1 and is_export(table.head(1)))
    if misplaced := places if under_a_response else places[1:]:
        raise InputError(
            f"{path}, row {table.index[misplaced[0]]} is a Qualtrics header among the responses, "
            "as sorting or joining exports leaves it. Delete it, and any other row of column "
            "names or of questions' text below the first row."
        )
    return places[0] + 1


def own_column_names(table: pd.DataFrame, keep: Collection[str]) -> dict[str, str]:
    """Return the names that the oldest exports give their columns V1, V2... in the second row."""
    named = table.iloc[0].filter(regex=r"^V\d+$").dropna().drop_duplicates()
    return {old: name for old, name in named.items() if old not in keep and name not in table}


def is_export(table: pd.DataFrame) -> bool:
    """Say whether a table has Qualtrics' ids, even if its extra header rows were deleted."""
    columns = find_columns(table, [RESPONSE, "V1"])
    return any(table[name].str.fullmatch(RESPONSE_ID).any() for name in columns)


def _import_id_rows(table: pd.DataFrame) -> list[int]:
    found = table.apply(lambda cells: cells.str.match(_IMPORT_ID)).any(axis=1)
    return found.to_numpy().nonzero()[0].tolist()


def _starts_with_questions(table: pd.DataFrame) -> bool:
    """Say whether the first row is the questions' text, when no row of import ids shows it."""
    first, below = table.iloc[0].dropna(), table.iloc[1:]
    unlike_a_response = any(
        not re.search(_FILLED_BY_QUALTRICS[field], first[name])
        and (below.empty or below[name].str.contains(_FILLED_BY_QUALTRICS[field]).mean() > 0.5)
        for name, field in find_columns(first.index, _FILLED_BY_QUALTRICS).items()
    )
    # A response whose id was typed over still has numbers, or answers that others gave too.
    return (
        unlike_a_response
        and not first.str.fullmatch(r"[-\d.,]+").any()
        and not any(below[name].eq(cell).any() for name, cell in first.items())
    )
