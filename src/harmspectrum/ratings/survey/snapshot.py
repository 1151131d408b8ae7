"""Everything in a survey's database at one moment, even while the server writes to it."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.database import reading
from harmspectrum.ratings.survey.frozen import read_frozen
from harmspectrum.tables.responses import PEOPLE, PROFILE, TRIALS, Responses


def snapshot(database: Path) -> tuple[Responses, pd.DataFrame, Questionnaire]:
    """The answers, and the items and questionnaire that they are answers to."""
    with reading(database) as connection:
        if connection is None:
            raise InputError(f"{database} holds no survey yet. Start one: harmspectrum serve STUDY")
        frozen = read_frozen(connection)
        answered = "answers JOIN plans USING (rater_id, position)"
        responses = Responses.of(
            people=_select(connection, PEOPLE, "people ORDER BY rater_id"),
            trials=_select(connection, TRIALS, f"{answered} ORDER BY rater_id, position"),
            profile=_select(connection, PROFILE, "profile ORDER BY rater_id, question"),
        )
    return responses, frozen.items, frozen.questionnaire


def _select(connection: sqlite3.Connection, columns: Iterable[str], source: str) -> list[tuple]:
    return connection.execute(f"SELECT {', '.join(columns)} FROM {source}").fetchall()
