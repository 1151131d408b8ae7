"""The calls, tokens and time that each model spent on each stage."""

from collections.abc import Sequence

import pandas as pd

from harmspectrum.models.chat import Reply, Request
from harmspectrum.models.instructions import Ask


class Costs:
    """A tally of calls. A stored reply counts as when it was made, so reruns give one table."""

    def __init__(self) -> None:
        self._replies: dict[tuple[str, str], dict[object, Reply]] = {}

    def metered(self, model: str, stage: str, ask: Ask) -> Ask:
        seen = self._replies.setdefault((model, stage), {})

        def counted(requests: Sequence[Request], label: str) -> list[Reply]:
            replies = ask(requests, label)
            # Identical requests share one call.
            keys = [(request.system, request.user, request.repeat) for request in requests]
            seen.update(zip(keys, replies, strict=True))
            return replies

        return counted

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "model": model,
                "stage": stage,
                "calls": len(seen),
                "prompt_tokens": sum(reply.prompt_tokens or 0 for reply in seen.values()),
                "completion_tokens": sum(reply.completion_tokens or 0 for reply in seen.values()),
                "uncounted": sum(reply.prompt_tokens is None for reply in seen.values()),
                "seconds": sum(reply.seconds for reply in seen.values()),
            }
            for (model, stage), seen in self._replies.items()
        )
