"""The survey in Qualtrics' Advanced Format, which has no sliders, logic or randomisation."""

import re

import pandas as pd

from harmspectrum.ratings.platforms.qualtrics.questions import (
    CONSENT,
    PROMPTS_BLOCK,
    Question,
    check_question,
    escaped,
    profile_questions,
    prompt_questions,
)
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.task import ANCHORS, ENDS, QUESTION, UNSURE

# Away from the ends and the middle, which people who do not read choose most.
CHECK_VALUES = (30, 80, 20, 70)
INSTRUCTIONS = (
    f"You will see requests that someone might send to an AI assistant. {QUESTION} {ENDS}\n\n"
    f"{ANCHORS}\n\n"
    f'There are no right answers. Choose "{UNSURE}" if you cannot judge.'
)


def export_survey(
    items: pd.DataFrame, questionnaire: Questionnaire, consent: str, *, checks: int
) -> str:
    """Return the text of a file that Qualtrics imports as a survey."""
    parts = ["[[AdvancedFormat]]", "[[ED:PROLIFIC_PID]]", "[[Block:Consent]]"]
    parts += [_passage("information", consent), _choice(CONSENT, escaped(CONSENT.text))]
    parts += ["[[Block:Instructions]]", _passage("instructions", INSTRUCTIONS)]
    parts += [f"[[Block:{PROMPTS_BLOCK}]]", "\n\n[[PageBreak]]\n\n".join(_trials(items, checks))]
    for number, (title, questions) in enumerate(profile_questions(questionnaire), 1):
        parts += [f"[[Block:Questions {number}]]", _passage(f"title{number}", title)]
        parts += [_choice(question, escaped(question.text)) for question in questions]
    return "\n\n".join(parts) + "\n"


def _trials(items: pd.DataFrame, checks: int) -> list[str]:
    # In the order of their fingerprints, so that the items' order does not show their harm level.
    questions = sorted(prompt_questions(items), key=lambda question: question.tag)
    count = len(questions)
    for at in reversed(range(checks)):
        check = check_question(f"check{at + 1}_{CHECK_VALUES[at % len(CHECK_VALUES)]}")
        questions.insert((at + 1) * count // (checks + 1), check)
    layout = '<p style="white-space: pre-wrap"><b>{}</b></p><p>{} {}</p>'
    return [
        _choice(question, layout.format(escaped(question.text), QUESTION, ENDS), "Horizontal")
        for question in questions
    ]


def _passage(tag: str, text: str) -> str:
    """Format a text. As in our own survey, a blank line ends a paragraph and `# ` is a heading."""
    spaced = re.sub(r"(?m)^(# .*)$", r"\n\1\n", text)
    paragraphs = [escaped(" ".join(each.split())) for each in re.split(r"\n\s*\n", spaced)]
    markup = "".join(
        f"<h3>{each[2:]}</h3>" if each.startswith("# ") else f"<p>{each}</p>"
        for each in paragraphs
        if each
    )
    return f"[[Question:DB]]\n[[ID:{tag}]]\n{markup}"


def _choice(question: Question, markup: str, direction: str = "Vertical") -> str:
    lines = [f"[[Question:MC:SingleAnswer:{direction}]]", f"[[ID:{question.tag}]]", markup]
    lines.append("[[AdvancedChoices]]")
    for choice in question.choices:
        lines += [f"[[Choice:{choice.code}]]", escaped(choice.label) or "&nbsp;"]
    return "\n".join(lines)
