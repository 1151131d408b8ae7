"""What passes between a stage and a language model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

# For each token of an answer: the token, and the log-probability of each alternative to it.
Logprobs = tuple[tuple[str, dict[str, float]], ...]


@dataclass(frozen=True)
class Request:
    """One question. Servers may ignore `schema`, so the caller validates the answer."""

    system: str | None
    user: str
    repeat: int = 0
    logprobs: bool = False
    schema: Mapping[str, Any] | None = None

    @property
    def messages(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.system}] if self.system else []
        return [*system, {"role": "user", "content": self.user}]


@dataclass(frozen=True)
class Reply:
    status: str  # "ok", "refused", "truncated" or "failed"
    text: str  # the final answer, without the thinking
    raw: str  # everything that the model said, or the error
    logprobs: Logprobs | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float = 0.0
    rejected: tuple[str, ...] = ()  # the parameters that the server would not take as they were
