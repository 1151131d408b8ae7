"""Reading what a browser sent, and refusing what is malformed."""

import re

from werkzeug.datastructures import MultiDict

from harmspectrum.ratings.survey.people import Arrival
from harmspectrum.ratings.survey.questions import Page
from harmspectrum.ratings.survey.survey import Refusal

PROLIFIC = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")


def _malformed(advice: str) -> Refusal:
    return Refusal(400, "That could not be accepted", f"{advice} Nothing was saved.")


def field(form: MultiDict[str, str], name: str) -> str:
    values = form.getlist(name)
    if len(values) > 1:
        raise _malformed(f"The field “{name}” was sent twice.")
    return values[0].strip() if values else ""


def whole_number(form: MultiDict[str, str], name: str) -> int:
    text = field(form, name)
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise _malformed(f"The field “{name}” must be a whole number.")
    return int(text)


def consents(form: MultiDict[str, str]) -> bool:
    choice = field(form, "consent")
    if choice not in ("yes", "no"):
        raise _malformed("Please say whether you agree to take part.")
    return choice == "yes"


def rating(form: MultiDict[str, str]) -> int | None:
    """Return the form's rating, or None for "Unsure"."""
    value, unsure = field(form, "value"), field(form, "unsure")
    if unsure == "yes" and not value:
        return None
    # A browser's number box lets "050" and "50.0" through.
    match = re.fullmatch(r"0*([0-9]{1,3})(\.0*)?", value)
    if unsure or not match or int(match[1]) > 100:
        raise _malformed("Please give either a whole number from 0 to 100, or “Unsure”.")
    return int(match[1])


def choices(form: MultiDict[str, str], page: Page) -> dict[str, str | None]:
    answers = {}
    for question in page.questions:
        offered = {str(number): answer for number, (_, answer) in enumerate(question.choices)}
        chosen = field(form, f"q-{question.id}")
        if chosen not in offered:
            raise _malformed(f"Please choose one of the answers to “{question.text}”")
        answers[question.id] = offered[chosen]
    return answers


def arrival(form: MultiDict[str, str]) -> Arrival:
    values = {name: field(form, name) for name in PROLIFIC}
    for name, value in values.items():
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,64}", value):
            fault = "is an unfilled placeholder" if "{" in value else "is not a valid id"
            raise Refusal(
                400,
                "This link is not complete",
                f"Its {name} {fault}. Please open the study from its page on Prolific.",
            )
    return Arrival(values["PROLIFIC_PID"] or None, values["SESSION_ID"] or None)
