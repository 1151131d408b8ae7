"""The prompts and questions are stored with the answers, so that an answer keeps its meaning."""

import secrets
import sqlite3
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import pandas as pd
from pyarrow import ArrowException

from harmspectrum.errors import InputError, listing
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.damage import damaged
from harmspectrum.ratings.survey.database import create, reading
from harmspectrum.ratings.task import texts_of

REMEDY = "Restore them, or start a new survey by pointing `answers` at a new file."


@dataclass(frozen=True)
class Frozen:
    id: str
    secret: str  # opens the researcher's page
    items: pd.DataFrame
    questionnaire: Questionnaire


def read_frozen(connection: sqlite3.Connection, path: Path) -> Frozen:
    """Return what the survey in the database at `path` was started with."""
    name, secret, items, questions = connection.execute(
        "SELECT id, secret, items, questionnaire FROM survey"
    ).fetchone()
    try:
        prompts = pd.read_parquet(BytesIO(items))
        texts_of(prompts)
        return Frozen(name, secret, prompts, Questionnaire.model_validate_json(questions))
    except (ArrowException, ValueError, TypeError, LookupError, OSError):
        raise damaged(path, "its prompts or questions cannot be read") from None


def freeze(path: Path, items: pd.DataFrame, questionnaire: Questionnaire) -> Frozen:
    """Store the prompts and questions in a new database, or check them against an old one."""
    with reading(path) as connection:
        if connection is None:
            return _start(path, items, questionnaire)
        frozen = read_frozen(connection, path)
        anybody_came = connection.execute("SELECT 1 FROM people").fetchone()
    if changed := {item for item, _ in texts_of(items).items() ^ texts_of(frozen.items).items()}:
        raise InputError(
            f"The prompts differ from those that {path} was started with, at "
            f"{listing(sorted(changed))}. {REMEDY}"
        )
    if anybody_came and frozen.questionnaire.as_asked() != questionnaire.as_asked():
        raise InputError(
            f"The questionnaire's questions differ from those that people in {path} were given. "
            f"{REMEDY}"
        )
    return frozen


def renew_questions(connection: sqlite3.Connection, questionnaire: Questionnaire) -> None:
    """Replace the stored questions, unless somebody has come and may have seen them."""
    connection.execute(
        "UPDATE survey SET questionnaire = ? WHERE NOT EXISTS (SELECT 1 FROM people)",
        (questionnaire.model_dump_json(),),
    )


def _start(path: Path, items: pd.DataFrame, questionnaire: Questionnaire) -> Frozen:
    frozen = Frozen(secrets.token_hex(4), secrets.token_urlsafe(24), items, questionnaire)
    row = (frozen.id, frozen.secret, items.to_parquet(), questionnaire.model_dump_json())
    create(path, lambda new: new.execute("INSERT INTO survey VALUES (?, ?, ?, ?)", row))
    return frozen
