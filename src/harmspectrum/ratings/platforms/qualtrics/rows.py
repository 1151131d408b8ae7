"""The rows of a Qualtrics export that are real responses, whatever the survey asked."""

from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.words import plain
from harmspectrum.errors import InputError, listing
from harmspectrum.ratings.platforms.common import note_counts
from harmspectrum.ratings.platforms.qualtrics.questions import CONSENT
from harmspectrum.tables.formats.qualtrics import (
    DURATION,
    KEPT,
    RESPONSE,
    RESPONSE_ID,
    STATUS,
    STATUSES,
)
from harmspectrum.tables.names import check_names, find_columns
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.userfile import read_table

QUALTRICS = "Qualtrics"
FINISHED, PERSON = "Finished", "PROLIFIC_PID"
_FINISHED = {"1": True, "true": True, "0": False, "false": False}


def read_rows(path: Path, notes: Notes) -> pd.DataFrame:
    """Read the cells as text, by row number. Only `FINISHED` becomes true or false."""
    # Every export has extra header rows, so their being skipped is no news here.
    table = read_table(path, [CONSENT.tag], add_note=lambda _: None, may_be_empty=True)
    fields = [RESPONSE, STATUS, FINISHED]
    check_names(list(table), fields, str(path))
    table = table.rename(columns=find_columns(table, [*fields, PERSON, DURATION]))
    _check_ids(table[RESPONSE], path)
    reasons = _decoded(table[STATUS], STATUSES, path)
    note_counts(notes, QUALTRICS, reasons[reasons != KEPT].value_counts().to_dict())
    table = table[reasons == KEPT]
    return table.assign(**{FINISHED: _decoded(table[FINISHED], _FINISHED, path).astype(bool)})


def _check_ids(ids: pd.Series, path: Path) -> None:
    if (strange := ~ids.str.fullmatch(RESPONSE_ID)).any():
        raise InputError(
            f"{path}, row {strange.idxmax()} has no {RESPONSE} such as R_1aB2. "
            "Export the responses again or, if the row is no response, delete it."
        )
    if (again := ids.duplicated()).any():
        raise InputError(
            f"{path}, row {again.idxmax()} repeats an earlier {RESPONSE}. Keep the row from the "
            "latest export, and delete the other."
        )


def _decoded(cells: pd.Series, meanings: dict, path: Path) -> pd.Series:
    given = cells.fillna("")
    decoded = given.map(lambda cell: meanings.get(plain(cell)))
    if decoded.hasnans:
        row = decoded.isna().idxmax()
        raise InputError(
            f"{path}, row {row}: {cells.name} is {given[row]!r}, not one of "
            f"{listing(meanings, 8)}. Export the responses again, with numeric values."
        )
    return decoded
