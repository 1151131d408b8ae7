"""What the platforms share: fingerprints, pseudonyms, and notes of what was counted."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from harmspectrum.tables.notes import Notes

Row = Mapping[str, Any]


def fingerprint(*parts: object, length: int = 12) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:length]


def pseudonym(*parts: object) -> str:
    """Hash `parts` into a rater's id. One part must be secret, or a guess reveals the person."""
    return f"p{fingerprint('rater', *parts)}"


def note_counts(notes: Notes, analysis: str, counts: Mapping[str, int]) -> None:
    for what, count in counts.items():
        if count:
            notes.add(analysis, f"{what}: {count:,}.")
