"""The body of a call, and the parameters that some servers reject."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from harmspectrum.models.messages import Model, Request

RESERVED = ("model", "messages", "stream", "n")
# What becomes of a call when the server rejects each parameter.
CONSEQUENCES = {
    "max_tokens": "so the limit was sent as `max_completion_tokens`",
    "temperature": "so it sampled at its own temperature, not the one in the config",
    "top_logprobs": "so each token has 5 alternatives, not 20",
    "logprobs": "so its replies have no token probabilities",
    "response_format": "so it was not held to the JSON schema",
}
_COMPLAINTS = {
    "max_tokens": r"max_(completion_)?tokens",
    "temperature": r"temperature",
    "top_logprobs": r"top_logprobs|logprobs of \d+",
    "logprobs": r"log_?probs|log probabilit",
    "response_format": r"response.format|json.schema|json mode|structured output|grammar",
}
_OUT_OF_RANGE = r"(less|greater) than|between|range|at (most|least)|maximum|minimum|too large|[<>]="


def call_body(model: Model, request: Request, rejected: Collection[str]) -> dict[str, Any]:
    body: dict[str, Any] = {"model": model.name, "messages": request.messages}
    # The older name goes first: servers that lack the newer one ignore it, and set no limit.
    if "max_completion_tokens" not in model.extra:
        body["max_tokens"] = int(model.max_tokens)
    if model.temperature is not None:
        body["temperature"] = float(model.temperature)
    if request.logprobs:
        body |= {"logprobs": True, "top_logprobs": 20}
    if request.schema is not None:
        schema = _plain(request.schema)
        described = {"name": "answer", "schema": schema, "strict": _is_closed(schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    body |= _plain(model.extra)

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


def blamed(complaint: str, body: Mapping[str, Any], rejected: Collection[str]) -> str | None:
    """The parameter of `body` that a server's complaint is about, if a call can do without it."""
    # A value out of range is a slip in the config, for the user to mend.
    slip = re.search(_OUT_OF_RANGE, complaint, re.IGNORECASE)
    for name, pattern in _COMPLAINTS.items():
        if name not in body or name in rejected or (slip and name in ("max_tokens", "temperature")):
            continue
        if re.search(pattern, complaint, re.IGNORECASE):
            return name
    return None


def _plain(mapping: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(mapping, default=dict))


def _is_closed(schema: Any) -> bool:
    """OpenAI's strict mode takes only objects that require all their fields and allow no more."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema.get("properties", ()))
    ):
        return False
    return all(map(_is_closed, schema.values()))
