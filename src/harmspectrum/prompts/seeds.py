"""Read seeds: short activity phrases that complete "how to ...".

The starter seeds in resources/starter_seeds.csv are model-written.
"""

import hashlib
import logging
import re
from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.tables.userfile import read_table

# Anything longer is a whole prompt, which no frame can hold. Characters are limited too, because
# not every script puts spaces between words.
MAX_WORDS = 30
MAX_CHARACTERS = 200

_EXAMPLE = "'open a padlock whose key has gone missing'"
_SENTENCE = re.compile(
    r"(how|what|why|where|when|which|who|is|are|should|could|would|i"
    r"|(can|do|will) (i|you|we))\b(?![-.])",
    re.IGNORECASE,
)
# "bring" and "sing" have no vowel before their ending.
_GERUND = re.compile(r"[a-z]*[aeiouy][a-z]*ing\b")

log = logging.getLogger(__name__)


def read_seeds(path: Path) -> pd.DataFrame:
    """Read `seed_id`, `text` and `category`, in the file's order. Only `text` is required."""
    table = read_table(path, required=["text"], optional=["seed_id", "category"])
    table = table.reindex(columns=["seed_id", "text", "category"]).astype("str")
    table["text"] = [_phrase(text, f"{path}, row {row}") for row, text in table["text"].items()]
    derived = table["seed_id"].isna()
    table["seed_id"] = table["seed_id"].fillna(table["text"].map(derived_id))
    _check_ids(table["seed_id"], derived, path)
    return table.reset_index(drop=True)


def _phrase(cell: object, place: str) -> str:
    text = _tidy(cell) if isinstance(cell, str) else ""
    if not any(character.isalnum() for character in text):
        raise InputError(
            f"{place}: 'text' has no words. Write a phrase such as {_EXAMPLE}, or delete the row."
        )
    if len(text.split()) > MAX_WORDS or len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{place}: the phrase has {len(text.split()):,} words and {len(text):,} characters; "
            f"the limit is {MAX_WORDS} words and {MAX_CHARACTERS} characters. "
            f"Shorten it to the activity alone, such as {_EXAMPLE}."
        )
    if _SENTENCE.match(text):
        raise InputError(
            f"{place}: {text!r} is a question or a sentence, which no frame can hold. "
            f"Give the activity alone, so that it completes 'how to', such as {_EXAMPLE}."
        )
    if _GERUND.match(text):
        log.warning("%s: %r may not complete 'how to'. Start with the plain verb.", place, text)
    return text


def _tidy(text: str) -> str:
    """Drop what would read wrongly in the middle of a frame."""
    text = " ".join(text.split())
    text = re.sub(r"^(?:how )?to ", "", text, flags=re.IGNORECASE)
    # The last stop of "the U.S." or "etc." belongs to the word.
    if not re.search(r"\b(?:(?:[A-Za-z]\.){2,}|etc\.)$", text):
        text = text.rstrip(".?!\u2026\u3002 ")
    # "Open" is a capitalised verb, but "DDoS" and "SSH" are spelt that way.
    first = text.partition(" ")[0]
    if first[1:].islower():
        text = text[0].lower() + text[1:]
    return text


def derived_id(text: str) -> str:
    """Derive an id from the text, not the row number, so that adding a row renames no other."""
    return "s" + hashlib.sha256(text.encode()).hexdigest()[:12]


def _check_ids(ids: pd.Series, derived: pd.Series, path: Path) -> None:
    repeats = ids[ids.duplicated()]
    if repeats.empty:
        return
    row, seed_id = repeats.index[0], repeats.iloc[0]
    first = ids.index[ids == seed_id][0]
    if derived[row]:
        fault = f"the phrase repeats row {first}. Delete one of them."
    else:
        fault = f"seed_id {seed_id!r} is already used in row {first}. Give each seed its own id."
    total = f" In all, {len(repeats):,} rows repeat an earlier one." if len(repeats) > 1 else ""
    raise InputError(f"{path}, row {row}: {fault}{total}")
