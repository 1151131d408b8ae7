"""The questionnaire as pages of single choices."""

from dataclasses import dataclass

from harmspectrum.ratings.questionnaire import NOT_SAID, Questionnaire


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    # Each choice's label, and the answer that is stored for it.
    choices: list[tuple[str, str | None]]


@dataclass(frozen=True)
class Page:
    title: str
    questions: list[Question]


def pages_of(questionnaire: Questionnaire) -> list[Page]:
    return [
        Page(title, [_question(*each) for each in block]) for title, block in questionnaire.blocks()
    ]


def _question(name: str, text: str, choices: list[tuple[str, str]]) -> Question:
    offered = [choice for choice in choices if choice[0].casefold() != NOT_SAID.casefold()]
    return Question(name, text, [*offered, (NOT_SAID, None)])
