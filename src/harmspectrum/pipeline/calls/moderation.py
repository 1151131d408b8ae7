"""The PKU-SafeRLHF evaluation: its calls to models."""

from collections.abc import Iterator
from pathlib import Path

from harmspectrum.config.moderation import ModerationStudy
from harmspectrum.home import RESOURCES
from harmspectrum.models.counting import Counter
from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.calls.line import Line
from harmspectrum.pipeline.spending import Chats
from harmspectrum.ratings.moderators import moderate
from harmspectrum.tables import layout, parquet


def count(folder: Path, study: ModerationStudy, chats: Chats) -> Iterator[Line]:
    instructions = Instructions.read(RESOURCES / "instructions" / "moderate.yaml")
    for model in study.models:
        counter = Counter(chats[model])
        moderate(
            parquet.read(layout.table_path(folder, "pairs")), {model: counter.ask}, instructions
        )
        yield "moderate", model, counter
