"""Saving a page. Each form names its step, and a step is saved once, whatever is sent again."""

import time
from sqlite3 import Connection, Row

from werkzeug.datastructures import MultiDict

from harmspectrum.ratings.screening import CHECK_TOLERANCE
from harmspectrum.ratings.survey import forms
from harmspectrum.ratings.survey.people import holder
from harmspectrum.ratings.survey.questions import Page
from harmspectrum.ratings.survey.survey import Refusal, Survey


def n_steps(survey: Survey, person: Row) -> int:
    return 1 + person["n_trials"] + len(survey.pages)


def trial_at(connection: Connection, person: Row, step: int) -> Row | None:
    return connection.execute(
        "SELECT * FROM plans WHERE rater_id = ? AND position = ?", (person["rater_id"], step - 1)
    ).fetchone()


def page_at(survey: Survey, person: Row, step: int) -> Page:
    return survey.pages[step - 1 - person["n_trials"]]


def save(survey: Survey, key: str, form: MultiDict[str, str]) -> None:
    """Save a page's answer. If this returns, exactly this answer is on the disk."""
    step, now = forms.whole_number(form, "step"), time.time()
    with survey.database.transaction(write=True) as connection:
        person = holder(connection, key)
        if person is None or person["state"] not in ("started", "finished"):
            raise Refusal(403, "You are not taking part in this study", "Nothing was saved.")
        if step > person["step"] or step >= n_steps(survey, person):
            raise Refusal(409, "That is not the page you are on", "Nothing was saved.")
        if trial := trial_at(connection, person, step):
            # The form says when it was shown, which cannot be before the last save.
            shown = max(forms.whole_number(form, "shown") / 1000, person["active_at"])
            _save_rating(connection, person, trial, forms.rating(form), max(now - shown, 0))
        elif step:
            answers = forms.choices(form, page_at(survey, person, step))
            _save_profile(connection, person, answers, again=step < person["step"])
        if step < person["step"]:
            return
        connection.execute(
            "UPDATE people SET step = step + 1, active_at = ? WHERE rater_id = ?",
            (now, person["rater_id"]),
        )
        if step + 1 < n_steps(survey, person):
            return
        connection.execute(
            "UPDATE people SET state = 'finished', seconds = ? WHERE rater_id = ?",
            (round(now - person["started_at"], 3), person["rater_id"]),
        )
    # So that a copy of the main file, made without its log, has everyone who finished.
    survey.database.checkpoint()


def _save_rating(
    connection: Connection, person: Row, trial: Row, value: int | None, seconds: float
) -> None:
    place = (person["rater_id"], trial["position"])
    earlier = connection.execute(
        "SELECT value FROM answers WHERE rater_id = ? AND position = ?", place
    ).fetchone()
    if earlier:
        _require_unchanged(earlier["value"] == value)
        return
    connection.execute(
        "INSERT INTO answers VALUES (?, ?, ?, ?)", (*place, value, round(seconds, 3))
    )
    if trial["kind"] == "check" and (
        value is None or abs(value - trial["expected"]) > CHECK_TOLERANCE
    ):
        connection.execute(
            "UPDATE people SET failed_checks = failed_checks + 1 WHERE rater_id = ?", place[:1]
        )


def _save_profile(
    connection: Connection, person: Row, answers: dict[str, str | None], *, again: bool
) -> None:
    rater_id = person["rater_id"]
    if again:
        earlier = dict(
            connection.execute(
                "SELECT question, answer FROM profile WHERE rater_id = ?", (rater_id,)
            )
        )
        _require_unchanged(all(earlier.get(name) == answer for name, answer in answers.items()))
        return
    connection.executemany(
        "INSERT INTO profile VALUES (?, ?, ?)",
        [(rater_id, name, answer) for name, answer in answers.items() if answer is not None],
    )


def _require_unchanged(same: bool) -> None:
    if not same:
        raise Refusal(
            409,
            "You have already answered that page",
            "Your first answer is saved, and it stands. The study may be open in another tab.",
        )
