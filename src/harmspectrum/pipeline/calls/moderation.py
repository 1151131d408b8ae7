"""The PKU-SafeRLHF evaluation: its calls to models."""

from collections.abc import Iterator
from pathlib import Path

from harmspectrum.config.moderation import ModerationStudy
from harmspectrum.pipeline.calls.line import Line
from harmspectrum.pipeline.spending import Chats


def count(folder: Path, study: ModerationStudy, chats: Chats) -> Iterator[Line]:
    yield from ()
