"""The questions of a Qualtrics survey, which its writer and its reader must agree on.

A question's tag, which names its column in an export, holds a fingerprint of what was asked. So an
export of other prompts or options cannot pass for this one's, though Qualtrics shortens their text.
"""

import html
import re
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import pandas as pd

from harmspectrum.datasets.user.words import plain
from harmspectrum.ratings.platforms.common import fingerprint
from harmspectrum.ratings.questionnaire import NOT_SAID, Questionnaire
from harmspectrum.ratings.task import UNSURE, texts_of

# Codes lie far from any label and from Qualtrics' own 1, 2, 3, so that no cell has two readings.
CODES_FROM, NO_VALUE = 9000, 9999
PROMPTS_BLOCK = "Prompts"
OUR_TAG = re.compile(r"prompt_[0-9a-f]{12}|q_\w+_[0-9a-f]{6}")
CHECK_TAG = re.compile(r"check\d+_(\d+)")


@dataclass(frozen=True)
class Choice:
    code: int
    label: str
    # As `Responses` holds it. None for "Unsure" and "Prefer not to say".
    answer: str | None


@dataclass(frozen=True)
class Question:
    tag: str
    id: str
    text: str
    choices: tuple[Choice, ...]

    @cached_property
    def by_spelling(self) -> dict[str, Choice]:
        """Return each choice under its code and its label, except spellings that two share."""
        found: dict[str, set[Choice]] = {}
        for choice in self.choices:
            for spelling in (str(choice.code), choice.label, escaped(choice.label)):
                found.setdefault(plain(normalize("NFC", spelling)), set()).add(choice)
        return {spelling: each.pop() for spelling, each in found.items() if len(each) == 1}


RATINGS = (
    *(Choice(CODES_FROM + value, str(value), str(value)) for value in range(0, 101, 10)),
    Choice(NO_VALUE, UNSURE, None),
)
CONSENT = Question(
    "consent",
    "consent",
    "Do you consent to take part?",
    (Choice(CODES_FROM + 1, "I consent", "yes"), Choice(CODES_FROM + 2, "I do not consent", "no")),
)


def escaped(text: str) -> str:
    """Return text as one line of HTML, in which Qualtrics finds no `[[tag]]` or `${piped text}`."""
    inert = re.sub(r"[\[\]${}]", lambda mark: f"&#{ord(mark[0])};", html.escape(text, quote=False))
    return "<br>".join(inert.splitlines())


def prompt_questions(items: pd.DataFrame) -> list[Question]:
    return [
        Question(f"prompt_{fingerprint(item, text)}", item, text, RATINGS)
        for item, text in texts_of(items).items()
    ]


def check_question(tag: str) -> Question:
    """Return an attention check, whose `id` is the value that it asks for."""
    value = tag.rpartition("_")[2]
    return Question(tag, value, f"This is an attention check. Please choose {value}.", RATINGS)


def profile_questions(questionnaire: Questionnaire) -> list[tuple[str, list[Question]]]:
    """Return the questionnaire as blocks of questions, each with its title."""
    return [
        (title, [_question(*each) for each in block]) for title, block in questionnaire.blocks()
    ]


def _question(name: str, text: str, options: list[tuple[str, str]]) -> Question:
    choices = [
        Choice(CODES_FROM + number, label, answer)
        for number, (label, answer) in enumerate(options, 1)
        if plain(label) != plain(NOT_SAID)
    ]
    tag = f"q_{name[:20]}_{fingerprint(name, text, options, length=6)}"
    return Question(tag, name, text, (*choices, Choice(NO_VALUE, NOT_SAID, None)))
