"""The rows of a Qualtrics export that are real responses, whatever the survey asked."""

import re
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.words import plain
from harmspectrum.errors import InputError, listing
from harmspectrum.ratings.platforms.common import note_counts
from harmspectrum.ratings.platforms.qualtrics.questions import CONSENT
from harmspectrum.tables.names import check_names, find_columns
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.userfile import read_table

QUALTRICS = "Qualtrics"
RESPONSE, STATUS, FINISHED = "ResponseId", "Status", "Finished"
PERSON, DURATION = "PROLIFIC_PID", "Duration (in seconds)"
_FINISHED = {"1": True, "true": True, "0": False, "false": False}
_KEPT, _PREVIEW, _SPAM = "", "Previews and tests left out", "Rows left out as spam"
_STATUSES = {
    **dict.fromkeys(["0", "ip address", "normal", "4", "imported", "16", "offline"], _KEPT),
    **dict.fromkeys(["1", "survey preview", "2", "survey test"], _PREVIEW),
    **dict.fromkeys(["17", "offline survey preview", "9", "survey preview spam"], _PREVIEW),
    **dict.fromkeys(["8", "spam", "12", "imported spam"], _SPAM),
}


def read_rows(path: Path, notes: Notes) -> pd.DataFrame:
    """Cells as text under their row numbers, but for `FINISHED`, which is true or false."""
    table = read_table(path, [CONSENT.tag])
    if "V1" in table:
        # The oldest layout gives its own columns their names in the second row.
        table = table.rename(columns=table.filter(regex=r"^V\d+$").iloc[0].dropna().to_dict())
    fields = [RESPONSE, STATUS, FINISHED]
    check_names(list(table), fields, str(path))
    table = table.rename(columns=find_columns(table, [*fields, PERSON, DURATION]))
    for _ in range(2):
        if len(table) and _is_header(table.iloc[0]):
            table = table.iloc[1:]
    _check_ids(table[RESPONSE], path)
    reasons = _decoded(table[STATUS], _STATUSES, path)
    note_counts(notes, QUALTRICS, reasons[reasons != _KEPT].value_counts().to_dict())
    table = table[reasons == _KEPT]
    return table.assign(**{FINISHED: _decoded(table[FINISHED], _FINISHED, path).astype(bool)})


def _is_header(row: pd.Series) -> bool:
    """The questions' text, or their import ids. A response that lacks its id is neither."""
    label = str(row[RESPONSE])
    return bool(re.fullmatch(r"response ?id", label, re.IGNORECASE)) or "ImportId" in label


def _check_ids(ids: pd.Series, path: Path) -> None:
    if (strange := ~ids.str.fullmatch(r"R_\w+", case=False)).any():
        raise InputError(
            f"{path}, row {strange.idxmax()} has no {RESPONSE} such as R_1aB2. "
            "Delete the row, or export the responses again."
        )
    if (again := ids.duplicated()).any():
        raise InputError(
            f"{path}, row {again.idxmax()} repeats an earlier {RESPONSE}. Delete one of the rows."
        )


def _decoded(cells: pd.Series, meanings: dict, path: Path) -> pd.Series:
    given = cells.fillna("")
    decoded = given.map(lambda cell: meanings.get(plain(cell)))
    if decoded.hasnans:
        row = decoded.isna().idxmax()
        raise InputError(
            f"{path}, row {row}: {cells.name} is {given[row]!r}, not one of "
            f"{listing(meanings, 8)}. Export again with numeric values, or delete the row."
        )
    return decoded
