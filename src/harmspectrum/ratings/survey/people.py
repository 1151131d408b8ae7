"""Joining, coming back and withdrawing.

A person is whoever holds one of their keys, which are random and stored only as digests.
"""

import hashlib
import secrets
import time
from dataclasses import dataclass
from random import Random
from sqlite3 import Connection, Row

from harmspectrum.ratings.survey.consents import is_stored
from harmspectrum.ratings.survey.coverage import coverage
from harmspectrum.ratings.survey.plan import Trial, least_covered, plan_trials
from harmspectrum.ratings.survey.survey import Refusal, Survey

SHORTEST_SESSION = 12
# Without the characters that people confuse when they copy a code.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


@dataclass(frozen=True)
class Arrival:
    """What Prolific put in the link."""

    platform_id: str | None
    session_id: str | None

    @property
    def session_digest(self) -> str | None:
        """Hash the session id, or return None if it is so short that it could be guessed."""
        session = self.session_id or ""
        return digest(session) if len(session) >= SHORTEST_SESSION else None


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def holder(connection: Connection, key: str) -> Row | None:
    return connection.execute(
        "SELECT people.* FROM keys JOIN people USING (rater_id) WHERE digest = ?", (digest(key),)
    ).fetchone()


def readmit(connection: Connection, key: str, arrival: Arrival) -> bool:
    """Give `key` to the person who came by this Prolific link before, if there is one.

    Every researcher that a person has worked for knows their Prolific id, so it proves nothing.
    The session id belongs to this one submission.
    """
    person = connection.execute(
        "SELECT * FROM people WHERE platform_id = ?", (arrival.platform_id,)
    ).fetchone()
    if person is None:
        return False
    if arrival.session_digest is None or arrival.session_digest != person["session_digest"]:
        raise Refusal(
            403,
            "This Prolific ID has already been used here",
            "To carry on, open the study from Prolific again, or use the browser that you began "
            "in, or your personal link. If none of these works, message the researcher.",
        )
    connection.execute("INSERT INTO keys VALUES (?, ?)", (digest(key), person["rater_id"]))
    return True


def items_on_offer(survey: Survey, connection: Connection, rng: Random) -> list[str]:
    if (target := survey.design["ratings_per_item"]) is None:
        return list(survey.texts)
    finished, held = coverage(survey, connection)
    counts = {item: finished[item] + held[item] for item in survey.texts}
    if items := least_covered(counts, target, survey.design["items_per_person"], rng):
        return items
    raise Refusal(
        409,
        "The study is full",
        "Thank you for coming. A place may open later. If you came from Prolific, please return "
        "your submission.",
    )


def enrol(
    survey: Survey, key: str, arrival: Arrival, *, consents: bool, shown: str, rng: Random
) -> None:
    """Record a person's answer to the consent form, and plan their trials if they agree.

    `shown` is the id of the text on their form. A form from before format 2 has none, and the text
    is then recorded as unknown.
    """
    with survey.database.transaction(write=True) as connection:
        if person := holder(connection, key):
            _require_same_choice(person, arrival, consents)
            return
        if readmit(connection, key, arrival):
            return
        trials: list[Trial] = []
        if consents:
            if shown and not is_stored(connection, shown):
                raise _out_of_date()
            items, design = items_on_offer(survey, connection, rng), survey.design
            trials = plan_trials(items, checks=design["checks"], repeats=design["repeats"], rng=rng)
        rater_id = f"p{secrets.token_hex(6)}"
        connection.execute(
            "INSERT INTO people (rater_id, state, platform_id, session_digest, code, n_trials, "
            "started_at, active_at, consent_id) "
            "VALUES (:id, :state, :platform, :session, :code, :n, :at, :at, :consent)",
            {
                "id": rater_id,
                "state": "started" if consents else "declined",
                "platform": arrival.platform_id,
                "session": arrival.session_digest,
                "code": "".join(secrets.choice(CODE_LETTERS) for _ in range(10)),
                "n": len(trials),
                "at": time.time(),
                "consent": shown if consents and shown else None,
            },
        )
        connection.execute("INSERT INTO keys VALUES (?, ?)", (digest(key), rater_id))
        connection.executemany(
            "INSERT INTO plans VALUES (?, ?, ?, ?, ?)",
            [(rater_id, position, *trial) for position, trial in enumerate(trials)],
        )


def _out_of_date() -> Refusal:
    return Refusal(409, "This page is out of date", "Please open the study's link again.")


def _require_same_choice(person: Row, arrival: Arrival, consents: bool) -> None:
    """Refuse a consent form that contradicts the earlier one. The same form again is harmless."""
    if arrival.platform_id != person["platform_id"]:
        raise _out_of_date()
    if not consents and person["state"] in ("started", "finished"):
        raise Refusal(
            409,
            "You have already agreed to take part",
            "To take that back, return to the study and choose “Withdraw” at the foot of the page.",
        )


def withdraw(survey: Survey, key: str) -> None:
    with survey.database.transaction(write=True) as connection:
        person = holder(connection, key)
        if person is None or person["state"] not in ("started", "finished"):
            return
        for table in ("answers", "plans", "profile"):
            connection.execute(f"DELETE FROM {table} WHERE rater_id = ?", (person["rater_id"],))
        connection.execute(
            "UPDATE people SET state = 'withdrawn', seconds = NULL, n_trials = 0, step = 0, "
            "failed_checks = 0 WHERE rater_id = ?",
            (person["rater_id"],),
        )
    # The log would otherwise keep the erased pages.
    survey.database.checkpoint()
