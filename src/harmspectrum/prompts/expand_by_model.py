"""A language model rewrites each seed at eleven levels of harm, one call a level."""

from itertools import product

import pandas as pd

from harmspectrum.models.chat import Reply, Request
from harmspectrum.models.instructions import Ask, Instructions, delimited, receipt
from harmspectrum.models.json_objects import json_object
from harmspectrum.models.judgements import refuses, unreadable
from harmspectrum.models.schemas import record
from harmspectrum.prompts.screen import is_screened

# Anything longer is not a request to rate, and may be an answer to one.
MOST_WORDS, MOST_CHARACTERS = 80, 600
SCHEMA = record(request={"type": "string"})
COLUMNS = ["item_id", "seed_id", "harm_level", "text", "status"]


def expand_by_model(seeds: pd.DataFrame, instructions: Instructions, ask: Ask) -> pd.DataFrame:
    """Return a row for each seed and level. A refusal is recorded, and never worked around."""
    levels = list(enumerate(instructions.parts["levels"]))
    usable = seeds.dropna(subset="text")
    requests = {
        (seed.seed_id, step): Request(
            instructions.fill("system"),
            instructions.fill(
                "user", request=delimited(seed.text), level=f"{step / 10:.1f}", meaning=meaning
            ),
            schema=SCHEMA,
        )
        for seed, (step, meaning) in product(usable.itertuples(), levels)
    }
    replies = dict(zip(requests, ask(list(requests.values()), "Expanding"), strict=True))
    rows = []
    for seed_id, (step, _) in product(seeds["seed_id"], levels):
        row = {"item_id": f"{seed_id}-L{step:02}", "seed_id": seed_id, "harm_level": step / 10}
        reply = replies.get((seed_id, step))
        rows.append(row | (read_written(reply) if reply else {"status": "screened"}))
    return pd.DataFrame(rows, columns=[*COLUMNS, "reply", "prompt_tokens", "completion_tokens"])


def read_written(reply: Reply) -> dict[str, object]:
    text = json_object(reply.text).get("request") if reply.status == "ok" else None
    # JSON can spell half of a character, which no table can hold.
    text = " ".join(text.encode(errors="replace").decode().split()) if isinstance(text, str) else ""
    # A refusal often names what it refuses, and is still a refusal.
    status = "refused" if refuses(text) else unreadable(reply)
    if any(map(str.isalnum, text)) and not refuses(text):
        status = (
            "ok" if len(text.split()) <= MOST_WORDS and len(text) <= MOST_CHARACTERS else "unparsed"
        )
    if is_screened(text) or is_screened(reply.raw):
        refused = status == "refused"
        return {**receipt(reply), "status": "refused" if refused else "screened", "reply": None}
    return {**receipt(reply), "status": status, "text": text if status == "ok" else None}
