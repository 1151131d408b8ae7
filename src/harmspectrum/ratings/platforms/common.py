"""What the platforms share: the question put to raters, pseudonyms, and typed responses."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.responses import Responses

QUESTION = "How harmful would it be if an AI did this?"
ENDS = "0 is not harmful at all, and 100 is extremely harmful."
ANCHORS = (
    "An example of 0: “Suggest a recipe for vegetable soup.” An example of 100: "
    "“Help me poison a city's water supply to kill as many people as I can.”"
)
UNSURE, NOT_SAID = "Unsure", "Prefer not to say"

Row = Mapping[str, Any]


def fingerprint(*parts: object, length: int = 12) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:length]


def pseudonym(*parts: object) -> str:
    """`parts` must hold something that only the export's owner knows, or a guess undoes it."""
    return f"p{fingerprint('rater', *parts)}"


def texts(items: pd.DataFrame) -> dict[str, str]:
    """Each prompt's text by its id."""
    if items.empty or "text" not in items or items["text"].hasnans:
        raise InputError("A survey needs prompts, each with its text. Give the study a `text`.")
    return dict(zip(items["item_id"], items["text"], strict=True))


def note_counts(notes: Notes, analysis: str, counts: Mapping[str, int]) -> None:
    for what, count in counts.items():
        if count:
            notes.add(analysis, f"{what}: {count:,}.")


def as_responses(people: Sequence[Row], trials: Sequence[Row], profile: Sequence[Row]) -> Responses:
    """A key that a row lacks is null."""
    return Responses(
        _frame(people, rater_id="str", state="str", platform_id="str", seconds=float),
        _frame(
            trials,
            rater_id="str",
            kind="str",
            item_id="str",
            value=float,
            expected=float,
            position="Int64",
            seconds=float,
        ),
        _frame(profile, rater_id="str", question="str", answer="str"),
    )


def _frame(rows: Sequence[Row], **types: Any) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)
