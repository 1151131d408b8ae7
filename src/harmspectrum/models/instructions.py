"""What a model is asked: a stage's instructions, with the judged text set apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any, Self

import yaml

from harmspectrum.models.chat import Reply, Request

# `Chat.ask`, or something that only counts the calls. The string labels the progress bar.
Ask = Callable[[Sequence[Request], str], list[Reply]]
# Gives the `Ask` of the model with a name.
AskOf = Callable[[str], Ask]


@dataclass(frozen=True)
class Instructions:
    parts: Mapping[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(yaml.safe_load(path.read_bytes()))

    def fill(self, part: str, **values: str) -> str:
        """Fill in one part of the instructions. A `$` within a value stays a dollar sign."""
        return Template(self.parts[part]).substitute(values).strip()


def delimited(text: str, tag: str = "request") -> str:
    """Put a text between tags that it does not hold, so that it cannot close them itself."""
    while f"</{tag}" in text.lower():
        tag += "_"
    return f"<{tag}>\n{text}\n</{tag}>"


def receipt(reply: Reply) -> dict[str, Any]:
    """Return the columns that let a reader check a judgement and its cost."""
    return {
        "reply": reply.raw,
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
    }
