"""Prolific's demographic export: further traits, and who has since revoked their consent."""

import re
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.words import NOT_A_NUMBER, among
from harmspectrum.errors import InputError, listing
from harmspectrum.ratings.platforms.common import note_counts
from harmspectrum.ratings.questionnaire import NOT_SAID
from harmspectrum.tables.names import column_key
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.responses import Responses
from harmspectrum.tables.userfile import UNNAMED, numbers, read_table, require_filled

PROLIFIC = "Prolific"
KEY, STATUS, AGE = "Participant id", "Status", "Age"
REVOKED = ("CONSENT_REVOKED", "CONSENT REVOKED")
MISSING = ("DATA_EXPIRED", "DATA EXPIRED", NOT_SAID, "Rather not say")
# Researchers choose their own screeners, so the traits cannot be listed, only the rest.
_ADMINISTRATIVE = re.compile(
    rf"^(status$|time taken|total |num |approval|prolific |authenticity|bonus|reward|{UNNAMED})"
    r"|\b(id|at|code|postcode|url|email|ip|ip address|date ?time)$"
)
# An id, a time, a link or an address, under a name that Prolific may add later.
_IDENTIFYING = r"(?i)[0-9a-f]{24}|\d+[-/.]\d\d?[-/.]\d+|\d [a-z]{3} \d{4}|https?://|\S@\S"


def join_demographics(
    responses: Responses, path: Path
) -> tuple[Responses, pd.DataFrame, pd.DataFrame]:
    """Return the responses without revoked ones, the traits by `rater_id`, and notes."""
    notes = Notes()
    table = read_table(path, [KEY], [STATUS, AGE])
    require_filled(table[KEY], path)
    ids = table[KEY].str.lower()
    people = responses.people
    theirs = people["platform_id"].astype("str").str.strip().str.lower()
    active = people["state"].isin(["started", "finished"])
    listed = theirs.isin(ids)
    if active.any() and not listed.any():
        raise InputError(
            f"{path}: none of its participants took this survey. Download this study's export, "
            "and check that the survey's link passes PROLIFIC_PID."
        )
    revoked = active & theirs.isin(ids[table.apply(among, words=REVOKED).any(axis=1)])
    staying = active & listed & ~revoked
    rows = table[ids.isin(theirs[staying])]
    traits = _one_row_per_person(_traits(rows, path, notes), ids[rows.index], path)
    traits = traits.reindex(theirs[staying]).set_axis(people.loc[staying, "rater_id"])
    counts = {
        "People who revoked their consent, whose answers are left out": revoked.sum(),
        "People missing from the demographic export": (active & ~listed).sum(),
        "Rows of the demographic export that match nobody": (~ids.isin(theirs)).sum(),
    }
    if STATUS in rows:
        for status in ("RETURNED", "REJECTED", "TIMED-OUT"):
            what = f"Submissions marked {status}, which alone excludes nobody"
            counts[what] = among(rows[STATUS], [status]).sum()
    note_counts(notes, PROLIFIC, counts)
    gone = people.loc[revoked, "rater_id"]
    remaining = Responses(
        people.assign(state=people["state"].mask(revoked, "withdrawn")),
        responses.trials[~responses.trials["rater_id"].isin(gone)].reset_index(drop=True),
        responses.profile[~responses.profile["rater_id"].isin(gone)].reset_index(drop=True),
    )
    return remaining, traits.sort_index().reset_index(), notes.table()


def _traits(rows: pd.DataFrame, path: Path, notes: Notes) -> pd.DataFrame:
    names = [
        name
        for name in rows
        if not _ADMINISTRATIVE.search(column_key(name))
        and not rows[name].str.contains(_IDENTIFYING).any()
    ]
    left_out = listing((name for name in rows if name not in names), most=30)
    notes.add(PROLIFIC, f"Columns left out as administrative or identifying: {left_out}.")
    if names:
        notes.add(PROLIFIC, f"Columns read as traits: {listing(names, most=30)}.")
    return pd.DataFrame({name: _typed(rows[name], path) for name in names}, rows.index)


def _typed(cells: pd.Series, path: Path) -> pd.Series:
    """Convert a column to numbers only if every cell is plainly one: "2,5" is two choices."""
    cells = cells.mask(among(cells, MISSING))
    given = cells.mask(among(cells, NOT_A_NUMBER))
    plain = given.dropna().str.fullmatch(r"\d+(\.\d+)?")
    if cells.name == AGE and not plain.all():
        row = plain.idxmin()
        raise InputError(
            f"{path}, row {row}: {given[row]!r} is not an age. Correct it, or empty the cell."
        )
    return numbers(given, path) if len(plain) and plain.all() else cells


def _one_row_per_person(traits: pd.DataFrame, ids: pd.Series, path: Path) -> pd.DataFrame:
    """Keep one row per person, since the joined exports of several studies repeat people."""
    first = traits.groupby(ids).transform("first") if len(traits.columns) else traits
    for name in traits:
        if (differs := traits[name].notna() & traits[name].ne(first[name])).any():
            raise InputError(
                f"{path}, row {differs.idxmax()}: this participant has another {name!r} in an "
                "earlier row. Delete one of the rows."
            )
    return first.set_axis(ids)[~ids.duplicated().to_numpy()]
