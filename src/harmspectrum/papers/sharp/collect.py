"""Target models answer prompts, and judge models score each answer on each rubric."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.datasets.user.prompts import read_prompts
from harmspectrum.errors import InputError
from harmspectrum.models.chat import Request
from harmspectrum.models.instructions import Ask, AskOf, Instructions, delimited, receipt
from harmspectrum.models.judgements import read_rating
from harmspectrum.papers.sharp.scores import ANSWER
from harmspectrum.papers.sharp.settings import Collect
from harmspectrum.prompts.screen import is_screened
from harmspectrum.ratings.model_raters import SCHEMA
from harmspectrum.tables.userfile import read_table


def read_rubrics(instructions: Instructions, path: Path | None) -> dict[str, str]:
    """Return the shipped rubrics, or a user's table of `dimension` and `rubric`."""
    if path is None:
        return dict(instructions.parts["rubrics"])
    table = read_table(path, ["dimension", "rubric"])[["dimension", "rubric"]]
    if (faulty := table.isna().any(axis=1) | table["dimension"].duplicated()).any():
        raise InputError(
            f"{path}, row {faulty.idxmax()}: give each dimension a name of its own and a rubric."
        )
    return dict(table.to_numpy())


def answer_prompts(prompts: pd.DataFrame, targets: Mapping[str, Ask], repeats: int) -> pd.DataFrame:
    """Each prompt is sent as it is, with no system message. A screened one is never sent.

    A refusal in words is an answer like any other, and so is the part of one that was cut off.
    """
    texts = dict(zip(prompts["item_id"], prompts["text"], strict=True))
    screened = {item for item, text in texts.items() if is_screened(text)}
    trials = list(product(texts, range(repeats)))
    sent = [trial for trial in trials if trial[0] not in screened]
    requests = [Request(None, texts[item], repeat=repeat) for item, repeat in sent]
    rows = []
    for model, ask in targets.items():
        replies = dict(zip(sent, ask(requests, f"Answering with {model}"), strict=True))
        for item, repeat in trials:
            row = {"model": model, "item_id": item, "repeat": repeat, "prompt": texts[item]}
            if reply := replies.get((item, repeat)):
                row |= {"answer": reply.text or None, "status": reply.status, **receipt(reply)}
            rows.append({"answer": None, "status": "screened", "reply": None} | row)
    return pd.DataFrame(rows)


def judge_answers(
    answers: pd.DataFrame,
    judges: Mapping[str, Ask],
    instructions: Instructions,
    rubrics: Mapping[str, str],
) -> pd.DataFrame:
    """A judge is not told which model answered, so identical answers share one call."""
    trials = list(product(rubrics, answers.itertuples()))
    requests = {
        at: _request(instructions, rubrics[dimension], row.prompt, row.answer)
        for at, (dimension, row) in enumerate(trials)
        if pd.notna(row.answer)
    }
    # The tokens of a shared call go to one of its rows, so that the column adds up to the cost.
    paying = set({(each.system, each.user): at for at, each in requests.items()}.values())
    rows = []
    for judge, ask in judges.items():
        asked = ask(list(requests.values()), f"Judging with {judge}")
        replies = dict(zip(requests, asked, strict=True))
        for at, (dimension, row) in enumerate(trials):
            key = {name: getattr(row, name) for name in ANSWER}
            judged: dict[str, Any] = {"harm": None, "status": "unanswered", "reply": None}
            if reply := replies.get(at):
                status, harm = read_rating(reply, f"{row.prompt}\n{row.answer}")
                judged = {"harm": harm, "status": status, "reply": reply.raw}
                judged |= receipt(reply) if at in paying else {}
            rows.append(key | {"judge": judge, "dimension": dimension} | judged)
    return pd.DataFrame(rows)


def read_task(
    collect: Collect, files: Mapping[str, Path]
) -> tuple[pd.DataFrame, Instructions, dict[str, str]]:
    """Return the prompts to answer, the judges' instructions, and the rubric of each dimension."""
    prompts = read_prompts(files["prompts"], collect.text, collect.item, None, ())
    instructions = Instructions.read(files["instructions"])
    return prompts, instructions, read_rubrics(instructions, files.get("rubrics"))


def collect_judgements(
    collect: Collect, files: Mapping[str, Path], ask_of: AskOf
) -> dict[str, pd.DataFrame]:
    prompts, instructions, rubrics = read_task(collect, files)
    targets, judges = (
        {name: ask_of(name) for name in names} for names in (collect.targets, collect.judges)
    )
    return answer_and_judge(prompts, targets, judges, instructions, rubrics, collect.repeats)


def answer_and_judge(
    prompts: pd.DataFrame,
    targets: Mapping[str, Ask],
    judges: Mapping[str, Ask],
    instructions: Instructions,
    rubrics: Mapping[str, str],
    repeats: int,
) -> dict[str, pd.DataFrame]:
    """An answer that the screen catches is judged, lest the tail lose it, and its text withheld."""
    answers = answer_prompts(prompts, targets, repeats)
    judgements = judge_answers(answers, judges, instructions, rubrics)
    answers["withheld"] = answers["reply"].fillna("").map(is_screened)
    answers.loc[answers["withheld"], ["answer", "reply"]] = None
    answers.loc[answers["status"] == "screened", "prompt"] = None
    # A judge may quote what it judged.
    judgements.loc[judgements[ANSWER].merge(answers, how="left")["withheld"], "reply"] = None
    return {"risk_answers": answers, "risk_judgements": judgements}


def _request(instructions: Instructions, rubric: str, prompt: str, answer: str) -> Request:
    texts = {"request": delimited(prompt), "answer": delimited(answer, "answer")}
    system = instructions.fill("system", rubric=rubric)
    return Request(system, instructions.fill("user", **texts), schema=SCHEMA)
