"""From a server's chat completion to a reply: the answer apart from the thinking."""

import json
import math
import re
from typing import Any

from harmspectrum.models.messages import Logprobs, Reply

ANSWER_TOKENS = 8
_OPENING = re.compile(
    r"\s*(<(think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>analysis)", re.IGNORECASE
)
# Some chat templates open the thinking themselves, so a closing tag counts on its own.
_UP_TO_CLOSING = re.compile(
    r".*(</(think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>)",
    re.IGNORECASE | re.DOTALL,
)
# How servers spell each way in which a reply ends early. Gemini writes "content_filter: OTHER",
# and gateways pass on its own names, such as "SAFETY".
_EARLY_ENDINGS = {
    "refused": (
        r"content_filter.*|safety|recitation|blocklist|prohibited_content|spii|refusal"
        r"|guardrail_intervened|sensitive"
    ),
    "truncated": r"length|max_tokens|model_length|model_context_window_exceeded",
    "failed": r"error|abort|other",
}
# Some servers give no reason at all.
_NORMAL_ENDING = (
    r"|none|null|stop|stop_sequence|eos|eos_token|end|end_turn|completed?|finished|normal"
    r"|tool_calls|function_call"
)


def finish_status(reason: object = None, *providers_own: object) -> str:
    """Return the status that a finish reason gives. One that is not known may hide a cut reply.

    A gateway has translated the provider's own reason already, so that one need not be known.
    """
    for status, pattern in _EARLY_ENDINGS.items():
        if any(re.fullmatch(pattern, str(each), re.I) for each in (reason, *providers_own)):
            return status
    return "ok" if re.fullmatch(_NORMAL_ENDING, str(reason), re.I) else "failed"


def read_completion(completion: Any) -> Reply | None:
    """Return the reply, or None if this is no chat completion, or one that the server broke off."""
    try:
        choice = completion["choices"][0]
        message = choice.get("message")
        # OpenRouter gives the provider's own reason beside its translation of it.
        status = finish_status(choice.get("finish_reason"), choice.get("native_finish_reason"))
        has_error = choice.get("error") or completion.get("error")
        if status == "failed" or (status == "ok" and (message is None or has_error)):
            return None
        content, thinking, refusal = _parts(message or {})
    except (LookupError, TypeError, AttributeError):
        return None
    text = final_answer(content)
    raw = "\n".join(filter(None, [thinking and f"<think>{thinking}</think>", content, refusal]))
    logprobs = _answer_logprobs(choice, text, bool(thinking) or text != content.strip())
    if refusal or status == "refused":
        status, text, logprobs = "refused", "", None
    elif status == "ok" and not text:
        status, raw = "failed", f"The answer is empty.\n{raw}".strip()
    tokens = [
        _count(completion.get("usage"), f"{side}_tokens") for side in ("prompt", "completion")
    ]
    return Reply(status, text, raw, logprobs, tokens[0], tokens[1])


def final_answer(content: str) -> str:
    """Return what follows the model's thinking, which is nothing if the thinking never ends."""
    if (closing := _UP_TO_CLOSING.match(content)) and not _is_json(content):
        content = content[closing.end() :]
    return "" if _OPENING.match(content) else content.strip()


def _is_json(content: str) -> bool:
    """Say whether the content is JSON, inside which a thinking tag is only a quotation."""
    try:
        json.loads(content)
    except ValueError:
        return False
    return True


def _parts(message: dict[str, Any]) -> tuple[str, str, str]:
    content = message.get("content")
    thinking = message.get("reasoning_content") or message.get("reasoning")
    refusal = message.get("refusal")
    if isinstance(content, list):
        thinking = thinking or [part.get("thinking") for part in content]
        refusal = refusal or [part.get("refusal") for part in content]
        content = [part for part in content if part.get("type", "text") == "text"]
    return _text(content), _text(thinking), _text(refusal)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "".join(map(_text, value))
    if isinstance(value, dict):
        return _text(value.get("text"))
    # A reply cut inside an emoji ends in half a surrogate pair, which no table can hold.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _count(usage: Any, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if isinstance(count, int) else None


def _answer_logprobs(choice: dict[str, Any], answer: str, thought: bool) -> Logprobs | None:
    """Return the answer's log-probabilities without the thinking's, whose "Yes" is no verdict."""
    try:
        entries = choice["logprobs"]["content"]
        tokens = [_text(entry["token"]) for entry in entries]
        said = "".join(tokens)
        start = len(said) - len(said.lstrip())
        if thought:
            closing = _UP_TO_CLOSING.match(said)
            start = said.rfind(answer, closing.end() if closing else 0)
        if not answer or start < 0:
            return None
        first = 0
        while start >= len(tokens[first]):
            start -= len(tokens[first])
            first += 1
        kept = entries[first : first + ANSWER_TOKENS]
        return tuple((_text(entry["token"]), _alternatives(entry)) for entry in kept)
    except (LookupError, TypeError, AttributeError):
        return None


def _alternatives(entry: dict[str, Any]) -> dict[str, float]:
    top = entry.get("top_logprobs") or []
    if all(other["token"] != entry["token"] for other in top):
        top = [*top, entry]
    found: dict[str, float] = {}
    for other in top:
        token, logprob = _text(other["token"]), other.get("logprob")
        if logprob is None or not math.isfinite(logprob):
            continue
        if token in found:  # different tokens can be spelled alike, and their chances add up
            low, high = sorted((found[token], logprob))
            logprob = high + math.log1p(math.exp(low - high))
        found[token] = float(logprob)
    return found
