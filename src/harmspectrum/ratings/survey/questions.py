"""The questionnaire as pages of single choices."""

from dataclasses import dataclass

from harmspectrum.ratings.questionnaire import Questionnaire

DECLINE = "Prefer not to say"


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
    about = [
        _question(each.id, each.text, [(option, option) for option in each.options])
        for each in questionnaire.demographics
    ]
    pages = [Page("About you", about)] if about else []
    for scale in questionnaire.scales:
        points = [(label, str(number)) for number, label in enumerate(scale.points, 1)]
        pages.append(Page(scale.title, [_question(it.id, it.text, points) for it in scale.items]))
    return pages


def _question(name: str, text: str, choices: list[tuple[str, str]]) -> Question:
    offered = [choice for choice in choices if choice[0].casefold() != DECLINE.casefold()]
    return Question(name, text, [*offered, (DECLINE, None)])
