"""What a server's error means, and how to quote it without giving anything away."""

import json
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any


class Fault(Enum):
    KEY = auto()
    FORBIDDEN = auto()  # a 403 that does not say whether the key or this request is at fault
    QUOTA = auto()
    NOT_FOUND = auto()  # the model, or the address
    UNREACHABLE = auto()
    BUSY = auto()
    FILTERED = auto()
    CUT = auto()  # the reply reached the token limit, and the server withheld it
    TOO_LONG = auto()
    INVALID = auto()
    TIMEOUT = auto()
    BROKEN = auto()  # a crash, a dropped connection, or a body that is no completion


# These faults are a request's final outcome, and are stored under these statuses.
FINAL_STATUS = {Fault.FILTERED: "refused", Fault.CUT: "truncated", Fault.TOO_LONG: "failed"}
NO_COMPLETION = "not a chat completion: "
# As chat templates and servers say that a model takes no system message.
NO_SYSTEM_ROLE = (
    r"system (role|message|prompt)s? (is |are )?not (supported|allowed)|roles must alternate"
    r"|not support (the )?\W?system\b|only user\b.{0,30} roles are supported"
    r"|developer instruction is not enabled"
)
# These codes mean a filter under any status, even a gateway's 502.
_FILTER_CODE = r"error_type=(refusal|content_policy_violation)|prohibited.content"
_FILTERED = (
    r"content.?(filter|policy|management)|ResponsibleAI|usage polic|moderation|flagged"
    r"|inappropriate content|data_inspection|content exists risk|safety (reason|system|filter)"
    r"|request blocked|violated guardrail|content violat|usage guideline|safety.check"
    # From OpenAI this code means a filter, but as OpenRouter's type it means a malformed message.
    r"|(?<!error_type=)invalid_prompt"
)
_CUT = r"max_tokens_exceeded|output limit was reached"
# Not "quota" or "billing" alone: some servers say them of a limit that lifts within a minute.
_QUOTA = r"insufficient.(quota|credit|balance|fund)|credit balance|hard.limit|spend(ing)?.limit"
_BUDGET = r"budget|key limit"
_KEY = r"(invalid|incorrect).api.key|api.key.(not valid|invalid|expired)|valid api key"
# A refusal may name the key that it was sent, so the words must also find fault with it.
_CREDENTIAL = r"(key|credentials?|(access|security|bearer) token)"
_FLAW = r"(invalid|incorrect|wrong|bad|missing|expired|revoked|disabled)"
_CREDENTIALS = (
    rf"\b{_FLAW}([ _][a-z]+)?[ _]{_CREDENTIAL}\b|\b{_CREDENTIAL}( [a-z]+){{0,6}} {_FLAW}\b"
    r"|authenticat|unauthori[sz]ed"
)
_NO_MODEL = (
    r"model_not_found|(unknown|invalid|no such) model|not a valid model"
    r"|model\b.{0,120}(not found|not exist)"
)
_TOO_LONG = (
    r"context.(length|size|window)|(prompt|input) is too long|too many (input )?tokens"
    r"|string_too_long"
)
_PRIVATE = re.compile(
    r"""\b[a-z][a-z0-9+]*://[^\s"'<>]+                   # an address
    | [\w.+-]+@[\w-]+\.[\w.-]+
    | \b\d{1,3}(\.\d{1,3}){3}(:\d+)?
    | \[[0-9a-f]*:[0-9a-f:]+\](:\d+)?
    | \b(localhost|[a-z][\w-]*(\.[\w-]+)*(?=:\d{2,5}\b))(:\d+)?
    | \b([\w-]+\.)+(com|net|org|io|ai|edu|gov|dev|cloud|local|internal|lan)\b
    | (?<![\w<])(~|\.{1,2})?/[\w.][^\s"'<>]*             # a path
    | (\b[a-z]:|\\)\\[^\s"'<>]+
    | \bbearer\s+\S+                                     # a key or an account, even half masked
    | \b(sk|gsk|hf|xai|org|proj)[-_][\w*.-]{6,}
    | \S*\*{3,}\S*
    """,
    re.IGNORECASE | re.VERBOSE,
)


def diagnose(status: int, complaint: str, wait: float | None = None) -> Fault:
    """Return the fault that an HTTP status, the error's words and its `Retry-After` point to."""

    def says(pattern: str) -> bool:
        # A web page comes from a proxy or a firewall, and its words say nothing about the call.
        is_page = complaint.lstrip().startswith("<")
        return not is_page and re.search(pattern, complaint, re.IGNORECASE) is not None

    # OpenRouter reserves credit for the calls in flight, and names a wait when that is the cause.
    if status == 402 and wait is not None:
        return Fault.BUSY
    if status == 402 or says(_QUOTA) or (status == 403 and says(_BUDGET)):
        return Fault.QUOTA
    if status in (429, 503, 529):
        return Fault.BUSY
    if says(_FILTER_CODE) or (status in (200, 400, 403, 422, 451) and says(_FILTERED)):
        return Fault.FILTERED
    if says(_CUT):
        return Fault.CUT
    if says(NO_SYSTEM_ROLE) or (status == 403 and says("logprobs")):
        return Fault.INVALID
    if status in (401, 407) or says(_KEY) or (status == 403 and says(_CREDENTIALS)):
        return Fault.KEY
    if status == 403:
        return Fault.FORBIDDEN
    # With a 500, llama.cpp means that other calls have filled a shared context, which passes.
    if status == 413 or (status < 500 and says(_TOO_LONG)):
        return Fault.TOO_LONG
    if status in (404, 405, 410, 501) or 300 <= status < 400 or says(_NO_MODEL):
        return Fault.NOT_FOUND
    if 400 <= status < 500 and status not in (408, 409):
        return Fault.INVALID
    return Fault.BROKEN


def error_in(body: Any) -> Any:
    """Return the error of a 200, which a gateway may put in a choice, beside half a reply."""
    with suppress(LookupError, TypeError):
        if body["choices"][0]["error"]:
            return {"error": body["choices"][0]["error"]}
    return body


def status_in(body: Any) -> int | None:
    """Return the HTTP status that an error names, as gateways pass it on inside a 200."""
    with suppress(LookupError, TypeError, ValueError):
        return int(body["error"]["code"])
    return None


def complaint_in(body: Any) -> str:
    """Return the words of an error, without the copy of the request that some servers attach."""
    if isinstance(body, list):
        return " ".join(map(complaint_in, body))
    if not isinstance(body, dict):
        return "" if body is None else str(body)
    names = ("error", "detail", "message", "msg", "loc", "param", "code", "type")
    parts = [complaint_in(body.get(name)) for name in names]
    return " ".join(filter(None, [*parts, *_provider_words(body.get("metadata"))]))


def _provider_words(metadata: Any) -> list[str]:
    """Return the cause behind OpenRouter's own message, which is "Provider returned error"."""
    if not isinstance(metadata, dict):
        return []
    kind, raw = metadata.get("error_type"), metadata.get("raw")
    if isinstance(raw, str):
        raw = json_or_none(raw.encode(errors="replace")) or raw
    code = complaint_in(metadata.get("provider_code"))
    return [f"error_type={kind}" if kind else "", code, complaint_in(raw)]


def json_or_none(content: bytes) -> Any:
    try:
        return json.loads(content.decode("utf-8-sig", errors="replace"))
    except ValueError:
        return None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that the server asks a client to wait, if it says."""
    try:
        if "retry-after-ms" in headers:
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        value = headers["retry-after"]
        if re.fullmatch(r"[\d.]+", value):
            return float(value)
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (KeyError, ValueError):
        return None


def redact(text: str, private: Iterable[str | None]) -> str:
    """Shorten an error and remove keys, addresses and paths, so that a store can be published."""
    for word in sorted(filter(None, private), key=len, reverse=True):
        # A placeholder key such as "x" must not eat letters out of other words.
        pattern = re.escape(word) if len(word) >= 8 else rf"\b{re.escape(word)}\b"
        text = re.sub(pattern, "[removed]", text)
    text = " ".join(text.split())[:1000].encode(errors="replace").decode()
    return _PRIVATE.sub("[removed]", text)[:400]
