"""The body of a call, and the parameters that some servers reject."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from harmspectrum.models.faults import NO_SYSTEM_ROLE
from harmspectrum.models.messages import Request
from harmspectrum.models.schemas import is_closed, simplified
from harmspectrum.models.settings import ChatModel

RESERVED = ("model", "messages", "stream", "n")
# What becomes of a call when the server rejects each parameter.
CONSEQUENCES = {
    "max_tokens": "so the limit was sent as `max_completion_tokens`",
    "temperature": "so it sampled at its own temperature, not the one in the config",
    "top_logprobs": "so each token has 5 alternatives, not 20",
    "logprobs": "so its replies have no token probabilities",
    "system": "so the instructions went at the start of the user's message",
    "schema": "so it was held to a simpler JSON schema, without unions or limits",
    "response_format": "so it was not held to the JSON schema",
}
# Gemini often says no more of a schema than "Request contains an invalid argument".
_HARD_SCHEMA = r"invalid argument|too many states|any_?of|response_schema|invalid schema"
# In the order in which they are tried.
_COMPLAINTS = {
    "max_tokens": r"max_(completion_)?tokens",
    "temperature": r"temperature",
    "top_logprobs": r"top_logprobs|logprobs of \d+",
    "logprobs": r"log_?probs|log probabilit",
    "system": NO_SYSTEM_ROLE,
    "schema": _HARD_SCHEMA,
    "response_format": (
        rf"response.format|json.schema|json mode|structured output|grammar|{_HARD_SCHEMA}"
    ),
}
_OUT_OF_RANGE = r"(less|greater) than|between|range|at (most|least)|maximum|minimum|too large|[<>]="


def call_body(model: ChatModel, request: Request, rejected: Collection[str]) -> dict[str, Any]:
    """Return what is sent for a request, to a server that has rejected these parameters."""
    if "system" in rejected and request.system:
        request = replace(request, system=None, user=f"{request.system}\n\n{request.user}")
    body: dict[str, Any] = {"model": model.name, "messages": request.messages}
    # The older name goes first: servers that lack the newer one ignore it, and set no limit.
    if "max_completion_tokens" not in model.extra:
        body["max_tokens"] = model.max_tokens
    if model.temperature is not None:
        body["temperature"] = model.temperature
    if request.logprobs:
        body |= {"logprobs": True, "top_logprobs": 20}
    if request.schema is not None and model.send_schema:
        schema = _plain(request.schema)
        if "schema" in rejected:
            schema = simplified(schema)
        described = {"name": "answer", "schema": schema, "strict": is_closed(schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    body |= model.extra

    if "max_tokens" in rejected and "max_tokens" in body:
        body["max_completion_tokens"] = body.pop("max_tokens")
    if "top_logprobs" in rejected and "top_logprobs" in body:
        body["top_logprobs"] = 5
    if "logprobs" in rejected:
        body.pop("top_logprobs", None)
    for name in ("temperature", "logprobs", "response_format"):
        if name in rejected:
            body.pop(name, None)
    return body


def blamed(
    complaint: str, model: ChatModel, request: Request, rejected: frozenset[str]
) -> str | None:
    """Return the parameter that a server's complaint is about, if the call can do without it."""
    # A value out of range is a slip in the config, for the user to mend.
    slip = re.search(_OUT_OF_RANGE, complaint, re.IGNORECASE)
    sent = call_body(model, request, rejected)
    for name, pattern in _COMPLAINTS.items():
        if slip and name in ("max_tokens", "temperature"):
            continue
        is_named = re.search(pattern, complaint, re.IGNORECASE)
        if is_named and call_body(model, request, rejected | {name}) != sent:
            return name
    return None


def changes(model: ChatModel, request: Request, rejected: frozenset[str]) -> tuple[str, ...]:
    """Return those of the rejected parameters that made a difference to this request."""
    return tuple(
        name
        for name in CONSEQUENCES
        if name in rejected
        and call_body(model, request, rejected - {name}) != call_body(model, request, rejected)
    )


def _plain(mapping: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(mapping, default=dict))
