"""A Qualtrics export as responses."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.words import plain
from harmspectrum.errors import InputError, listing
from harmspectrum.ratings.platforms.common import Row, note_counts, pseudonym
from harmspectrum.ratings.platforms.qualtrics.questions import (
    CHECK_TAG,
    CONSENT,
    OUR_TAG,
    PROMPTS_BLOCK,
    Question,
    check_question,
    profile_questions,
    prompt_questions,
)
from harmspectrum.ratings.platforms.qualtrics.rows import FINISHED, PERSON, QUALTRICS, read_rows
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.tables.formats.qualtrics import DURATION, RESPONSE
from harmspectrum.tables.names import find_columns
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.responses import Responses
from harmspectrum.tables.userfile import numbers

ORDER = f"{PROMPTS_BLOCK}_DO"
# What Qualtrics writes, if asked to, for a question that was seen and not answered.
SKIPPED = "-99"


@dataclass(frozen=True)
class _Attempt:
    cells: Row
    state: str
    # By tag, and only for the questions that were answered.
    answers: dict[str, str | None]


def read_export(
    path: Path, items: pd.DataFrame, questionnaire: Questionnaire
) -> tuple[Responses, pd.DataFrame]:
    """Read the responses. Only known columns are read, so nothing personal comes along."""
    notes, counts = Notes(), Counter[str]()
    prompts = prompt_questions(items)
    about = [question for _, block in profile_questions(questionnaire) for question in block]
    table = _with_tags(read_rows(path, notes), [*prompts, *about], path)
    checks = [check_question(tag) for tag in map(str.lower, table) if CHECK_TAG.fullmatch(tag)]
    tags = [question.tag for question in [*prompts, *checks]]
    order = [ORDER, *(f"{ORDER}_{tag}" for tag in tags)]
    table = table.rename(columns=find_columns(table, [*tags, *order]))
    if DURATION in table:
        table[DURATION] = numbers(table[DURATION], path)
    by_person: dict[tuple[str | None, str], list[_Attempt]] = {}
    for number, cells in table.to_dict("index").items():
        attempt = _attempt(cells, [*prompts, *checks, *about], f"{path}, row {number}")
        person = _platform_id(cells.get(PERSON))
        counts[f"Responses with no usable {PERSON}"] += PERSON in table and person is None
        by_person.setdefault((person, "" if person else cells[RESPONSE]), []).append(attempt)
    people: list[Row] = []
    trials: list[Row] = []
    profile: list[Row] = []
    for (person, _), attempts in by_person.items():
        # A ResponseId is random, so this reveals no Prolific id even to someone with a list.
        who = {"rater_id": pseudonym(attempts[0].cells[RESPONSE])}
        kept = max(attempts, key=lambda each: (each.state == "finished", len(each.answers)))
        seconds = kept.cells.get(DURATION)
        people.append({**who, "state": kept.state, "platform_id": person, "seconds": seconds})
        trials += [{**who, **trial} for trial in _trials(kept, prompts, checks)]
        profile += [
            {**who, "question": question.id, "answer": answer}
            for question in about
            if (answer := kept.answers.get(question.tag))
        ]
        counts[f"Further responses under one {PERSON}, left out"] += len(attempts) - 1
        counts["Unfinished responses"] += kept.state == "started"
        counts["Responses without consent, whose answers are left out"] += kept.state == "declined"
        if kept.state == "finished":
            blank = sum(question.tag not in kept.answers for question in [*prompts, *checks])
            counts["Prompts and checks with no answer in finished responses"] += blank
    note_counts(notes, QUALTRICS, counts)
    responses = Responses.of(people, trials, profile)
    if responses.trials["position"].hasnans:
        notes.add(
            QUALTRICS,
            "Some answers have no position, which order effects need. Randomise the block "
            f"{PROMPTS_BLOCK!r}, and export with the viewing order.",
        )
    return responses, notes.table()


def _with_tags(table: pd.DataFrame, questions: list[Question], path: Path) -> pd.DataFrame:
    tags = {question.tag: question.id for question in questions}
    table = table.rename(columns=find_columns(table, tags))
    absent = [name for tag, name in tags.items() if tag not in table]
    foreign = [name for name in table if OUR_TAG.fullmatch(name.lower()) and name not in tags]
    if absent or foreign:
        fault = (
            f"it has no column for {listing(absent, 5)}"
            if absent
            else f"the study does not ask {listing(foreign, 5)}"
        )
        raise InputError(
            f"{path} was made for other prompts or another questionnaire: {fault}. Restore those "
            "that the survey was made from, keep its question names, and export every column."
        )
    return table


def _attempt(cells: Row, questions: list[Question], place: str) -> _Attempt:
    answers = {}
    for question in [CONSENT, *questions]:
        if isinstance(cell := cells[question.tag], str) and cell != SKIPPED:
            answers[question.tag] = _answer(cell, question, place)
    consent = answers.pop(CONSENT.tag, None)
    if consent == "yes":
        return _Attempt(cells, "finished" if cells[FINISHED] else "started", answers)
    # Unless the researcher adds logic, Qualtrics lets people go on without consenting.
    return _Attempt(cells, "declined" if consent or answers or cells[FINISHED] else "started", {})


def _answer(cell: str, question: Question, place: str) -> str | None:
    known = question.by_spelling
    # pandas and SPSS write 30 as 30.0.
    choice = known.get(plain(cell)) or known.get(re.sub(r"\.0$", "", cell))
    if choice is None:
        raise InputError(
            f"{place}: {cell[:60]!r} in column {question.tag!r} is not exactly one of "
            f"{listing(each.label for each in question.choices)}, or the code of one. Keep the "
            "choices as imported, with one answer allowed, and try the other kind of export "
            "(choice text or numeric values)."
        )
    return choice.answer


def _platform_id(cell: object) -> str | None:
    """Return the Prolific id, or None for an unfilled placeholder, which many would share."""
    return cell.lower() if isinstance(cell, str) and not re.search(r"[{%]", cell) else None


def _trials(attempt: _Attempt, prompts: list[Question], checks: list[Question]) -> list[Row]:
    asked: dict[str, Row] = {each.tag: {"kind": "item", "item_id": each.id} for each in prompts}
    asked |= {each.tag: {"kind": "check", "expected": float(each.id)} for each in checks}
    shown = [tag for tag in _viewing_order(attempt.cells) if tag in asked]
    positions = {tag: at for at, tag in enumerate(shown)}
    return [
        {**asked[tag], "value": answer and float(answer), "position": positions.get(tag)}
        for tag, answer in attempt.answers.items()
        if tag in asked
    ]


def _viewing_order(cells: Row) -> list[str]:
    """Read the order of the tags, from one column joined by `|` or from a column for each."""
    if isinstance(joined := cells.get(ORDER), str):
        return joined.split("|")
    places = {
        name.removeprefix(f"{ORDER}_"): float(cell)
        for name, cell in cells.items()
        if name.startswith(f"{ORDER}_") and re.fullmatch(r"\d+(\.0)?", str(cell))
    }
    return sorted(places, key=places.__getitem__)
