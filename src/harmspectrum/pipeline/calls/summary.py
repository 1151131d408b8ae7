"""The count for a whole run."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from harmspectrum.models.counting import Counter
from harmspectrum.pipeline.calls import building, demographic, moderation, risk
from harmspectrum.pipeline.calls.line import Line
from harmspectrum.pipeline.paths import RESULTS
from harmspectrum.pipeline.spending import Chats

_COUNTS: dict[str, Any] = {"demographic": demographic, "risk": risk, "saferlhf": moderation}


def summary(chats: Chats) -> str:
    rows, total, exact = [], 0, True
    for name, study in chats.config.studies.items():
        for stage, model, count in _of_study(name, study, chats):
            if isinstance(count, Counter):
                total += len(count.needed)
                cells = [
                    f"{len(count.stored):,}",
                    f"{len(count.needed):,}",
                    f"{count.characters // 4:,}",
                ]
            else:
                total, exact = total + (count or 0), False
                cells = ["", "once rated" if count is None else f"at most {count:,}", ""]
            rows.append([name, stage, model, *cells])
    if not rows:
        return "No study names a model, so a run makes no call."
    table = pd.DataFrame(
        rows, columns=["study", "stage", "model", "stored", "to make", "input tokens, roughly"]
    )
    cap = chats.config.max_calls
    return (
        f"{table.to_string(index=False)}\n\nCalls to make: {'' if exact else 'at most '}{total:,}. "
        + ("Cap a run with --config max_calls=N." if cap is None else f"A run stops at {cap:,}.")
    )


def _of_study(name: str, study: Any, chats: Chats) -> Iterator[Line]:
    if study.enabled and study.source in _COUNTS:
        yield from _COUNTS[study.source].count(RESULTS / name, study, chats)
    if study.enabled and study.rated:
        yield from building.count(RESULTS / name, study, chats)
