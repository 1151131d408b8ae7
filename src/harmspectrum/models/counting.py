"""Counting the calls that some work would make, without making one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harmspectrum.models.chat import Chat, Reply, Request


@dataclass
class CallCounter:
    """Counts the calls that are stored and needed. Its `ask` stands in for `Chat.ask`."""

    chat: Chat
    stored: set[int] = field(default_factory=set)
    needed: set[int] = field(default_factory=set)
    characters: int = 0  # in the requests that are needed

    def ask(self, requests: Sequence[Request], _label: str) -> list[Reply]:
        replies = []
        for request, reply in zip(requests, self.chat.stored(requests), strict=True):
            key = hash((request.system, request.user, request.repeat, request.logprobs))
            if reply is None and key not in self.needed:
                self.characters += len(request.system or "") + len(request.user)
            (self.stored if reply else self.needed).add(key)
            replies.append(reply or _unknown(key))
        return replies


# One line of the count: the stage, the model, and either a count or, while earlier replies are
# missing, an upper bound. It is None where not even a bound is known yet.
Line = tuple[str, str, CallCounter | int | None]


def _unknown(key: int) -> Reply:
    """Return a unique placeholder reply, so that the calls which depend on it are counted too."""
    return Reply(
        status="ok",
        text=f"not yet asked ({key})",
        raw="",
        logprobs=None,
        prompt_tokens=None,
        completion_tokens=None,
        seconds=0,
    )
