"""SHARP's risk profiles: its calls to models."""

from collections.abc import Iterator
from pathlib import Path

from harmspectrum.config.risk import RiskStudy
from harmspectrum.pipeline.calls.line import Line
from harmspectrum.pipeline.spending import Chats


def count(folder: Path, study: RiskStudy, chats: Chats) -> Iterator[Line]:
    yield from ()
