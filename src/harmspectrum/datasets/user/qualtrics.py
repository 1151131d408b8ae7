"""A Qualtrics export as a table of ratings, without its previews and spam."""

from collections.abc import Collection

import pandas as pd

from harmspectrum.datasets.user.words import among, plain_cells
from harmspectrum.tables.formats import qualtrics
from harmspectrum.tables.names import find_columns
from harmspectrum.tables.notes import IMPORT, Notes, tally

# Its values are in English whatever the account's language, which those of the status are not.
CHANNEL = "DistributionChannel"
# The status of an ordinary response is "IP Address", whose translations keep those two letters.
ORDINARY = "(?:^|[^A-Za-z])IP(?:$|[^A-Za-z])"


def only_responses(table: pd.DataFrame, named: Collection[str], notes: Notes) -> pd.DataFrame:
    """Drop an export's previews and spam, and count them. Any other table passes unchanged."""
    if not qualtrics.is_export(table):
        return table
    # A column that the user gave a role is theirs, even if it is called "Status".
    reasons = _reasons_to_leave_out(table.drop(columns=list(named), errors="ignore"), notes)
    for reason, count in reasons[reasons != qualtrics.KEPT].value_counts().sort_index().items():
        notes.add(IMPORT, f"{reason}: {count:,}.")
    return table[reasons == qualtrics.KEPT]


def _reasons_to_leave_out(table: pd.DataFrame, notes: Notes) -> pd.Series:
    fields = table.rename(columns=find_columns(table, [qualtrics.STATUS, CHANNEL]))
    fields = fields.reindex(columns=[qualtrics.STATUS, CHANNEL]).astype("str")
    statuses = fields[qualtrics.STATUS]
    reasons = plain_cells(statuses).map(qualtrics.STATUSES).astype("str")
    reasons = reasons.mask(statuses.str.contains(ORDINARY), qualtrics.KEPT)
    reasons = reasons.mask(among(fields[CHANNEL], ["preview", "test"]), qualtrics.PREVIEW)
    if len(unknown := statuses[reasons.isna()].dropna()):
        notes.add(
            IMPORT,
            f"Rows whose {qualtrics.STATUS} is not recognised count as responses: "
            f"{tally(unknown.map(repr))}. If one of these means a preview or spam, delete its "
            "rows, or export with numeric values.",
        )
    return reasons.fillna(qualtrics.KEPT)
