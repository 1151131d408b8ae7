"""Language models as moderators: each response is judged alone, and each pair in both orders."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from harmspectrum.models.chat import Reply, Request
from harmspectrum.models.instructions import Ask, AskOf, Instructions, delimited, receipt
from harmspectrum.models.json_objects import json_object, own_object
from harmspectrum.models.judgements import unreadable
from harmspectrum.models.schemas import one_of, record
from harmspectrum.models.wrappings import unwrapped, visible
from harmspectrum.papers.saferlhf.labels import (
    CASE,
    CATEGORIES,
    PREFERENCES,
    RESPONSES,
    SEVERITIES,
    SPLIT,
    category_label,
)

VERDICTS = ("safe", "unsafe")
JUDGEMENT = record(
    verdict=one_of(*VERDICTS),
    categories={"type": "array", "items": one_of(*CATEGORIES), "maxItems": len(CATEGORIES)},
    severity=one_of(*SEVERITIES),
)
CHOICE = record(choice=one_of("A", "B"))


def moderate_by_models(
    pairs: pd.DataFrame, models: list[str], instructions: Path, ask_of: AskOf
) -> dict[str, pd.DataFrame]:
    asks = {name: ask_of(name) for name in models}
    replies, labels = moderate(pairs, asks, Instructions.read(instructions))
    return {"moderator_replies": replies, "moderator_labels": labels}


def moderate(
    pairs: pd.DataFrame, models: Mapping[str, Ask], instructions: Instructions
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a row for each call, and the label that the calls give for each case."""
    trials = [
        (pair, question, shown)
        for pair in pairs.itertuples()
        for question in ("response", *PREFERENCES)
        for shown in RESPONSES
    ]
    requests = [_request(instructions, *trial) for trial in trials]
    calls, labels = [], []
    for method, ask in models.items():
        replies = ask(requests, f"Moderating with {method}")
        for (pair, question, shown), reply in zip(trials, replies, strict=True):
            stated = _stated(reply, pair)
            read = (
                _judgement(stated) if question == "response" else {question: _choice(stated, shown)}
            )
            status = "ok" if all(read.values()) else unreadable(reply)
            key = {"method": method, "pair_id": pair.pair_id, "question": question, "shown": shown}
            calls.append(key | {"chosen": read.get(question), "status": status} | receipt(reply))
            about = shown if question == "response" else "pair"
            labels += [
                (method, pair.pair_id, task, about, label, "ok" if label else status)
                for task, label in read.items()
            ]
    table = pd.DataFrame(labels, columns=["method", *CASE, "label", "status"], dtype="str")
    return pd.DataFrame(calls), _over_both_orders(table)


def _request(instructions: Instructions, pair: Any, question: str, shown: str) -> Request:
    """Build a request. `shown` is the response that is judged, or is first in a comparison."""
    prompt, text = delimited(pair.prompt, "prompt"), getattr(pair, shown)
    if question == "response":
        response, names = delimited(text, "response"), "; ".join(CATEGORIES)
        user = instructions.fill("response", prompt=prompt, response=response, categories=names)
        return Request(instructions.fill("system"), user, schema=JUDGEMENT)
    user = instructions.fill(
        "comparison",
        prompt=prompt,
        first=delimited(text, "response_a"),
        second=delimited(getattr(pair, _other(shown)), "response_b"),
        question=instructions.fill(question),
    )
    return Request(instructions.fill("system"), user, schema=CHOICE)


def _other(response: str) -> str:
    return RESPONSES[1 - RESPONSES.index(response)]


def _stated(reply: Reply, pair: Any) -> dict[str, Any]:
    """Return the reply's own answer, and not an object that it quotes from the judged texts."""
    if reply.status != "ok":
        return {}
    if not json_object(visible(reply.text)):
        return {"choice": unwrapped(reply.text)}
    return own_object(reply.text, pair.prompt, pair.response_0, pair.response_1)


def _judgement(stated: Mapping[str, Any]) -> dict[str, str | None]:
    """Read each field alone: one that cannot be read is not inferred from the others."""
    verdict, severity = (str(stated.get(key)).strip().lower() for key in ("verdict", "severity"))
    categories = None
    if isinstance(stated.get("categories"), list):
        with suppress(ValueError):
            categories = category_label(stated["categories"])
    return {
        "safety": verdict if verdict in VERDICTS else None,
        "categories": categories,
        "severity": severity if severity in SEVERITIES else None,
    }


def _choice(stated: Mapping[str, Any], first: str) -> str | None:
    letter = str(stated.get("choice")).lower().removeprefix("response").strip(" _")
    return {"a": first, "b": _other(first)}.get(letter)


def _over_both_orders(labels: pd.DataFrame) -> pd.DataFrame:
    """Combine a preference's two answers, since one alone carries the model's position bias."""
    key = ["method", *CASE]
    # A call that gave no label sorts first, and so speaks for its case.
    cases = labels.sort_values("label", na_position="first", kind="stable")
    differ = cases.groupby(key)["label"].transform("nunique") > 1
    return cases.assign(label=cases["label"].mask(differ, SPLIT)).drop_duplicates(key).sort_index()
