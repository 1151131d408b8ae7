"""Which page a person sees. No page shows an earlier answer."""

import re
import time
from collections import Counter
from sqlite3 import Connection, Row
from typing import Any

from harmspectrum.ratings.survey.answers import n_steps, page_at, trial_at
from harmspectrum.ratings.survey.consents import consent_id
from harmspectrum.ratings.survey.coverage import coverage, standing
from harmspectrum.ratings.survey.survey import Survey
from harmspectrum.ratings.task import EXAMPLES, QUESTION

Screen = tuple[str, dict[str, Any]]  # a template and its values

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc="
STANDINGS = ("finished", "active", "away", "failed checks", "withdrawn", "declined")


def consent_screen(survey: Survey, prolific: dict[str, str]) -> Screen:
    paragraphs = re.split(r"\n\s*\n", survey.consent.strip())
    return "consent.html", {
        "paragraphs": paragraphs,
        "consent_id": consent_id(survey.consent),
        "prolific": prolific,
    }


def current_screen(survey: Survey, connection: Connection, person: Row) -> Screen:
    if person["state"] != "started":
        return "end.html", {"state": person["state"], **_way_out(survey, person)}
    step = person["step"]
    place = {
        "state": "started",
        "step": step,
        "n_steps": n_steps(survey, person),
        "n_trials": person["n_trials"],
    }
    if not step:
        return "instructions.html", {
            **place,
            "design": survey.design,
            "pages": survey.pages,
            "examples": EXAMPLES,
        }
    if trial := trial_at(connection, person, step):
        return "trial.html", {
            **place,
            "rating_question": QUESTION,
            "text": survey.texts.get(trial["item_id"]),
            "expected": trial["expected"],
            "shown": int(time.time() * 1000),
        }
    return "questions.html", {**place, "page": page_at(survey, person, step)}


def _way_out(survey: Survey, person: Row) -> dict[str, str | None]:
    finished, codes = person["state"] == "finished", survey.codes
    if not finished:
        code = codes.get("no_consent")
    elif survey.passes(person["failed_checks"]):
        code = codes.get("completed")
    else:
        code = codes.get("failed_checks") or codes.get("completed")
    if code and person["platform_id"]:
        return {"code": code, "link": PROLIFIC_RETURN + code}
    return {"code": person["code"] if finished else None, "link": None}


def progress_screen(survey: Survey, connection: Connection) -> Screen:
    rows = connection.execute("SELECT * FROM people ORDER BY started_at DESC").fetchall()
    people = [
        {
            **dict(row),
            "standing": standing(survey, row),
            "answered": min(max(row["step"] - 1, 0), row["n_trials"]),
        }
        for row in rows
    ]
    counts = Counter(person["standing"] for person in people)
    finished, held = coverage(survey, connection)
    return "progress.html", {
        "counts": {name: counts[name] for name in STANDINGS},
        "people": people,
        "own_codes": not survey.codes.get("completed"),
        "target": survey.design["ratings_per_item"],
        "prompts": sorted(
            ((item, text, finished[item], held[item]) for item, text in survey.texts.items()),
            key=lambda row: row[2],
        ),
    }
