"""Everything in a survey's database at one moment, even while the server writes to it."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.damage import damaged
from harmspectrum.ratings.survey.database import not_started, reading
from harmspectrum.ratings.survey.frozen import read_frozen
from harmspectrum.tables.responses import PEOPLE, PROFILE, TRIALS, Responses


def snapshot(database: Path) -> tuple[Responses, pd.DataFrame, Questionnaire]:
    """Return the answers, with the items and the questionnaire that they answer."""
    with reading(database) as connection:
        if connection is None:
            raise not_started(database)
        frozen = read_frozen(connection, database)
        answered = "answers JOIN plans USING (rater_id, position)"
        people = _select(connection, PEOPLE, "people ORDER BY rater_id")
        trials = _select(connection, TRIALS, f"{answered} ORDER BY rater_id, position")
        profile = _select(connection, PROFILE, "profile ORDER BY rater_id, question")
        agreed = _select(
            connection,
            ["rater_id", "consent_id", "text"],
            "people JOIN consents USING (consent_id)",
        )
    try:
        responses = Responses.of(people, trials, profile)
    except (ValueError, TypeError):
        raise damaged(database, "some of its numbers are not numbers") from None
    consents = pd.DataFrame(agreed, columns=["rater_id", "consent_id", "consent_text"], dtype="str")
    responses = replace(responses, people=responses.people.merge(consents, "left", on="rater_id"))
    return responses, frozen.items, frozen.questionnaire


def _select(connection: sqlite3.Connection, columns: Iterable[str], source: str) -> list[tuple]:
    return connection.execute(f"SELECT {', '.join(columns)} FROM {source}").fetchall()
