"""A user's own predictions of the test ratings, checked against the splits."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.analyses.benchmark.scoring import STATUSES, score
from harmspectrum.errors import InputError
from harmspectrum.tables.study import Study
from harmspectrum.tables.userfile import numbers, read_table

CHOICES = {
    "information": ("text", "features", "peers"),
    "status": STATUSES,
}


def score_predictions(
    study: Study,
    splits: pd.DataFrame,
    predictions: pd.DataFrame,
    files: Mapping[str, Path],
    resamples: int,
    seed: int,
    model_predictions: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Score our predictions, and those in a user's own files."""
    answers, ours = (
        study.answers(),
        [each for each in (predictions, model_predictions) if each is not None],
    )
    every = with_own_predictions(ours, list(files.values()), answers, splits)
    return score(every, answers, splits, resamples=resamples, seed=seed)


def with_own_predictions(
    ours: list[pd.DataFrame], paths: list[Path], answers: pd.DataFrame, splits: pd.DataFrame
) -> pd.DataFrame:
    tables = [table.drop(columns="reply", errors="ignore") for table in ours]
    for path in paths:
        own = read_predictions(path, answers, splits)
        taken = {method for table in tables for method in table["method"].unique()}
        if clash := sorted(taken.intersection(own["method"])):
            raise InputError(
                f"{path}: another method is called {clash[0]!r}. Rename it in a `method` column."
            )
        tables.append(own)
    return pd.concat(tables, ignore_index=True)


def read_predictions(path: Path, answers: pd.DataFrame, splits: pd.DataFrame) -> pd.DataFrame:
    """Read a user's predictions. Without `rater_id`, each stands for every rater of its item."""
    table = read_table(
        path, ["split", "item_id", "prediction", "information"], ["rater_id", "method", "status"]
    )
    individual = "rater_id" in table

    def refuse(faulty: pd.Series, fault: str) -> None:
        if faulty.any():
            raise InputError(f"{path}, row {faulty.idxmax()}: {fault}")

    table = table.assign(
        split=numbers(table["split"], path),
        prediction=numbers(table["prediction"], path),
        method=table["method"].fillna(path.stem) if "method" in table else path.stem,
        alignment="individual" if individual else "aggregated",
    )
    by_presence = pd.Series(np.where(table["prediction"].isna(), "failed", "ok"), table.index)
    table["status"] = table.get("status", by_presence).fillna(by_presence)
    for name, choices in CHOICES.items():
        table[name] = table[name].str.lower()
        refuse(~table[name].isin(choices), f"{name!r} must be one of {', '.join(choices)}.")
    refuse(
        table["prediction"].between(0, 1).ne(table["status"] == "ok")
        | (table["prediction"].notna() & table["status"].ne("ok")),
        "a prediction must be from 0 to 1, or else empty with a status other than ok.",
    )
    tests = pd.MultiIndex.from_frame(
        splits.query("role == 'test'")[["split", "item_id"]].astype({"split": float})
    )
    is_test = pd.MultiIndex.from_frame(table[["split", "item_id"]]).isin(tests)
    refuse(
        pd.Series(~is_test, table.index),
        "that item is not a test prompt of that split. See benchmark/splits.parquet.",
    )
    key = ["method", "information", "split", "item_id"]
    if individual:
        key.append("rater_id")
    refuse(table.duplicated(key), "an earlier row predicts the same rating. Delete one.")
    if individual:
        refuse(~table["rater_id"].isin(answers["rater_id"]), "the study has no such rater_id.")
    table = table[[*key, "alignment", "prediction", "status"]].astype({"split": int})
    return table if individual else table.merge(answers[["item_id", "rater_id"]], on="item_id")
