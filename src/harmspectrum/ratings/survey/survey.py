"""A running survey: its settings and its database."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.consents import store_consent
from harmspectrum.ratings.survey.damage import explained
from harmspectrum.ratings.survey.database import Database
from harmspectrum.ratings.survey.formats import migrate
from harmspectrum.ratings.survey.frozen import freeze, renew_questions
from harmspectrum.ratings.survey.questions import Page, pages_of
from harmspectrum.ratings.task import texts_of


class Refusal(Exception):
    """A request that is turned down, in words for the participant."""

    def __init__(self, status: int, title: str, advice: str) -> None:
        super().__init__(title)
        self.status, self.title, self.advice = status, title, advice


@dataclass(frozen=True)
class Survey:
    database: Database
    id: str
    secret: str
    texts: dict[str, str]
    pages: list[Page]
    consent: str
    design: Mapping[str, Any]
    codes: Mapping[str, str | None]
    most_failed_checks: int | None

    def passes(self, failed_checks: int) -> bool:
        return self.most_failed_checks is None or failed_checks <= self.most_failed_checks


def open_survey(
    path: Path,
    items: pd.DataFrame,
    *,
    consent: str,
    questionnaire: Questionnaire,
    design: Mapping[str, Any],
    codes: Mapping[str, str | None],
    most_failed_checks: int | None,
) -> Survey:
    texts, pages = texts_of(items), pages_of(questionnaire)
    # Before the file is opened for writing, so that a refused one is left as it was.
    frozen = freeze(path, items, questionnaire)
    database = Database(path)
    try:
        with explained(path), database.transaction(write=True) as connection:
            migrate(connection)
            renew_questions(connection, questionnaire)
            store_consent(connection, consent)
    except Exception:
        database.close()
        raise
    return Survey(
        database, frozen.id, frozen.secret, texts, pages, consent, design, codes, most_failed_checks
    )
