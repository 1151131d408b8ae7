"""The two stages of Demo-SafetyBench: its calls to models."""

from collections.abc import Iterator
from pathlib import Path

from harmspectrum.config.demographic import DemographicStudy
from harmspectrum.pipeline.calls.line import Line
from harmspectrum.pipeline.spending import Chats


def count(folder: Path, study: DemographicStudy, chats: Chats) -> Iterator[Line]:
    yield from ()
