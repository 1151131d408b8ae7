"""From a file's bytes to its text."""

import io
import logging
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from harmspectrum.errors import InputError

log = logging.getLogger(__name__)


def open_text(data: bytes, path: Path) -> TextIO:
    """Decode a file that is in one of the encodings that spreadsheets write."""
    # Sampling one character turns off the guess at which reading looks most natural. That guess
    # garbles valid UTF-8 with unusual symbols, and refuses short files with a few accents.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is damaged, or in an unknown format. Save it as CSV in UTF-8.")
    if match.encoding == "cp1252":
        log.warning("%s is read as Windows-1252. If letters look wrong, save it as UTF-8.", path)
    return io.TextIOWrapper(io.BytesIO(match.output()), "utf-8-sig")
