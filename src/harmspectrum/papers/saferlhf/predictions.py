"""A user's predictions of PKU-SafeRLHF's labels: `pair_id` and any of the official columns."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.papers.saferlhf.labels import CASE, COLUMNS, long_form, read_labels
from harmspectrum.tables.userfile import read_table

BASELINES = ("majority", "embedded")
REASONS = ("refused", "unparsed", "truncated", "failed", "missing")

log = logging.getLogger(__name__)


def with_own_labels(
    ours: Sequence[pd.DataFrame], paths: Sequence[Path], pair_ids: pd.Series
) -> pd.DataFrame:
    """Join our predictions and the user's into one table."""
    columns = ["method", *CASE, "label", "status"]
    tables = [pd.DataFrame(columns=columns, dtype="str"), *(table[columns] for table in ours)]
    for path in paths:
        taken = {*BASELINES, *(name for table in tables for name in table["method"].unique())}
        tables.append(read_predictions(path, pair_ids, taken)[columns])
    return pd.concat(tables, ignore_index=True)


def read_predictions(path: Path, pair_ids: pd.Series, taken: Collection[str] = ()) -> pd.DataFrame:
    """Read a user's predictions. An empty cell is no prediction, and `status` may say why."""
    known = ["method", "status", *COLUMNS]
    table = read_table(path, ["pair_id"], known)
    given = [column for column in COLUMNS if column in table]
    if not given:
        raise InputError(f"{path} predicts nothing. Add one or more of {listing(COLUMNS)}.")
    for column in table.columns.difference(["pair_id", *known]):
        # A misspelt label would pass for a missing one.
        if (hint := suggestion(column, known)).startswith("Did"):
            log.warning("%s: the column %r is not read. %s", path, column, hint)

    def refuse(faulty: pd.Series, column: str, fault: str) -> None:
        if faulty.any():
            cell = table[column].fillna("")[line := faulty.idxmax()]
            raise InputError(f"{path}, line {line}: the {column} {cell!r:.60} {fault}")

    table = table.reindex(columns=["pair_id", "method", "status", *given]).astype("str")
    if table["method"].isna().all():
        table["method"] = path.name.removesuffix(".gz").rsplit(".", 1)[0]
    table["status"] = table["status"].str.lower().fillna("ok")
    refuse(table["method"].isna(), "method", "is empty. Name the method on every line.")
    refuse(table["method"].isin(taken), "method", "is taken. Rename it in a `method` column.")
    refuse(
        ~table["pair_id"].isin(pair_ids.unique()),
        "pair_id",
        "is not in moderation/pairs.parquet. Take the ids from there: with `sample`, it holds "
        "only the sampled pairs.",
    )
    refuse(table.duplicated(["method", "pair_id"]), "pair_id", "is repeated. Delete one line.")
    refuse(~table["status"].isin(["ok", *REASONS]), "status", f"must be ok, {', '.join(REASONS)}.")
    refuse(
        table["status"].ne("ok") & table[given].notna().all(axis=1),
        "status",
        "says that there is no prediction, but every label is filled in. Empty those that failed.",
    )
    table = table.assign(**{column: read_labels(table, column, path) for column in given})
    cases = long_form(table, "method", "status")
    reasons = cases["status"].replace("ok", "missing")
    return cases.assign(status=reasons.where(cases["label"].isna(), "ok"))
