"""The prompts and questions are stored with the answers, so that an answer keeps its meaning."""

import secrets
import sqlite3
from dataclasses import dataclass
from io import BytesIO

import pandas as pd

from harmspectrum.errors import InputError, listing
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.database import Database, create_tables, has_tables
from harmspectrum.ratings.task import texts_of

REMEDY = "Restore them, or start a new survey by pointing `answers` at a new file."


@dataclass(frozen=True)
class Frozen:
    id: str
    secret: str  # opens the researcher's page
    items: pd.DataFrame
    questionnaire: Questionnaire


def read_frozen(connection: sqlite3.Connection) -> Frozen:
    name, secret, items, questions = connection.execute(
        "SELECT id, secret, items, questionnaire FROM survey"
    ).fetchone()
    return Frozen(
        name, secret, pd.read_parquet(BytesIO(items)), Questionnaire.model_validate_json(questions)
    )


def freeze(database: Database, items: pd.DataFrame, questionnaire: Questionnaire) -> Frozen:
    """Store them in a new database, or check them against an old one."""
    texts, questions = texts_of(items), questionnaire.model_dump_json()
    with database.transaction(write=True) as connection:
        if not has_tables(connection, database.path):
            create_tables(connection)
            connection.execute(
                "INSERT INTO survey VALUES (?, ?, ?, ?)",
                (secrets.token_hex(4), secrets.token_urlsafe(24), items.to_parquet(), questions),
            )
        if not connection.execute("SELECT 1 FROM people").fetchone():
            connection.execute("UPDATE survey SET questionnaire = ?", (questions,))
        frozen = read_frozen(connection)
        if changed := {item for item, _ in texts.items() ^ texts_of(frozen.items).items()}:
            raise InputError(
                f"The prompts differ from those that {database.path} was started with, at "
                f"{listing(sorted(changed))}. {REMEDY}"
            )
        if frozen.questionnaire.as_asked() != questionnaire.as_asked():
            raise InputError(
                f"The questionnaire's questions differ from those that people in {database.path} "
                f"were given. {REMEDY}"
            )
    return frozen
