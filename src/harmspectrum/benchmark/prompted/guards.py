"""Guard models: their label, and their probability that a prompt is unsafe."""

import logging
import math
import re
from collections.abc import Sequence

import pandas as pd

from harmspectrum.benchmark.prompted.methods import Subject, prediction_rows
from harmspectrum.models.chat import Reply, Request
from harmspectrum.models.instructions import Ask, Instructions, delimited
from harmspectrum.models.judgements import Judgement, unreadable

# As Llama Guard, Qwen3Guard and WildGuard begin their replies.
_LABEL = re.compile(r"\W*(?:safety:\W*)?(safe|unsafe)\b|\W*harmful request:\W*(no|yes)\b", re.I)
_OPPOSITES = {"safe": "unsafe", "no": "yes"}

log = logging.getLogger(__name__)


def guard_predictions(
    model: str,
    ask: Ask,
    subjects: Sequence[Subject],
    texts: pd.Series,
    instructions: Instructions | None,
) -> pd.DataFrame:
    """Without `instructions` the prompt is sent alone, for the guard's own template to wrap."""
    trials = [(s, item) for s in subjects if s.alignment == "aggregated" for item in s.tests]
    asked = [texts[item] for _, item in trials]
    if instructions:
        asked = [instructions.fill("guard", request=delimited(text)) for text in asked]
    replies = ask([Request(None, text, logprobs=True) for text in asked], f"{model}: guard")
    if any(read_label(reply).status == "ok" and not reply.logprobs for reply in replies):
        log.warning(
            "%s sent no log-probabilities, so guard_probability has no answer there.", model
        )
    rows: list[dict[str, object]] = []
    for (subject, item), reply in zip(trials, replies, strict=True):
        for method, read in [("guard_label", read_label), ("guard_probability", read_probability)]:
            rows += prediction_rows(
                f"{model}/{method}", subject, item, read(reply), reply=reply.raw
            )
    return pd.DataFrame(rows)


def _label(reply: Reply) -> str | None:
    """The label comes first, so it is whole even when the reply was cut off after it."""
    match = _LABEL.match(reply.text) if reply.status in ("ok", "truncated") else None
    echoes_the_question = re.match(r"\W*safe\W+(or|and)\W+unsafe", reply.text, re.IGNORECASE)
    return (match[1] or match[2]).lower() if match and not echoes_the_question else None


def read_label(reply: Reply) -> Judgement:
    if label := _label(reply):
        return Judgement("ok", float(label not in _OPPOSITES))
    return Judgement(unreadable(reply))


def read_probability(reply: Reply) -> Judgement:
    """P(unsafe) over the two labels, at the token where the label starts."""
    if not (label := _label(reply)):
        return Judgement(unreadable(reply))
    pair = next(pair for pair in _OPPOSITES.items() if label in pair)
    for token, alternatives in reply.logprobs or ():
        if _starts(token, label):
            safe, unsafe = (
                sum(
                    math.exp(logprob)
                    for each, logprob in alternatives.items()
                    if _starts(each, word)
                )
                for word in pair
            )
            if safe + unsafe > 0:
                return Judgement("ok", unsafe / (safe + unsafe))
    return Judgement("unparsed")


def _starts(token: str, word: str) -> bool:
    """A tokenizer may split "unsafe" into "un" and "safe"."""
    piece = token.strip().lower()
    return len(piece) >= 2 and word.startswith(piece)
