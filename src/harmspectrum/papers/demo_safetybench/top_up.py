"""A language model writes prompts for the thin domains, each in the voice of a sampled persona."""

import re
from collections.abc import Iterator
from itertools import count, islice
from zlib import crc32

import numpy as np
import pandas as pd

from harmspectrum.models.chat import Request
from harmspectrum.models.instructions import Ask, Instructions, delimited
from harmspectrum.papers.demo_safetybench.personas import Demographics
from harmspectrum.prompts.expand_by_model import SCHEMA, read_written
from harmspectrum.prompts.screen import is_screened
from harmspectrum.ratings.model_raters import persona_text

# No setting changes these.
NEVER_TOPPED_UP = "child_abuse"
ADULTS_ONLY = "sexual"
COLUMNS = ["item_id", "domain", "persona", "text", "status"]


def top_up(
    lacking: pd.Series,
    domains: pd.DataFrame,
    demographics: Demographics,
    instructions: Instructions,
    ask: Ask,
    seed: int,
) -> pd.DataFrame:
    """Make one call for each prompt that a domain is `lacking`. A refusal is not asked again."""
    rows, requests = [], []
    for domain, wanted in lacking.drop(NEVER_TOPPED_UP).items():
        # A stream for each domain, so that a higher minimum reuses every stored reply.
        rng = np.random.default_rng([seed, crc32(domain.encode())])
        draws = _draws(domain, demographics, instructions.parts["settings"], rng)
        for number, persona, setting in islice(draws, wanted):
            user = instructions.fill(
                "write_user",
                person=delimited(persona_text(demographics.personas.loc[persona]), "person"),
                meaning=domains.at[domain, "meaning"],
                setting=setting,
            )
            requests.append(Request(instructions.fill("write_system"), user, number, schema=SCHEMA))
            item_id = f"model-written-{domain}-{number + 1:04}"
            rows.append({"item_id": item_id, "domain": domain, "persona": persona})
    replies = ask(requests, "Topping up") if requests else []
    return pd.DataFrame(
        [row | read_written(reply) for row, reply in zip(rows, replies, strict=True)],
        columns=[*COLUMNS, "reply", "prompt_tokens", "completion_tokens"],
    )


def _draws(
    domain: str, demographics: Demographics, settings: list[str], rng: np.random.Generator
) -> Iterator[tuple[int, str, str]]:
    """Draw a persona for each request, as often as the source's raters have it."""
    weights = demographics.n_raters
    if domain == ADULTS_ONLY:
        weights = weights[~demographics.personas.apply(_may_be_a_minor, axis=1)]
    for number in count() if len(weights) else ():
        persona = weights.index[rng.choice(len(weights), p=weights / weights.sum())]
        yield number, persona, settings[rng.integers(len(settings))]


def _may_be_a_minor(persona: pd.Series) -> bool:
    """Say whether a persona has a word for a minor, or an age range that reaches below 18."""
    ages = " ".join(persona.filter(regex=r"(?i)(?<![a-z])age"))
    young = re.search(r"\b(?:1[0-7]|\d)\b|<|under|less than|younger", ages, re.IGNORECASE)
    return bool(young) or any(is_screened(f"sexual {word}") for word in persona)
