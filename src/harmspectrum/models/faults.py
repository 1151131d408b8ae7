"""What a server's error means, and how to quote it without giving anything away."""

import json
import re
import time
from collections.abc import Iterable, Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any


class Fault(Enum):
    KEY = auto()
    QUOTA = auto()
    NOT_FOUND = auto()  # the model, or the address
    UNREACHABLE = auto()
    BUSY = auto()
    FILTERED = auto()
    TOO_LONG = auto()
    INVALID = auto()
    TIMEOUT = auto()
    BROKEN = auto()  # a crash, a dropped connection, or a body that is no completion


_FILTERED = (
    r"content.?(filter|policy|management)|ResponsibleAI|usage polic|moderation|flagged"
    r"|prohibited.content|inappropriate content|data_inspection|content exists risk"
    r"|invalid_prompt|safety (reason|system|filter)"
)
# Not "quota" or "billing" alone: some servers say them of a limit that lifts within a minute.
_QUOTA = r"insufficient.(quota|credit|balance|fund)|credit balance|hard.limit|spend(ing)?.limit"
_KEY = r"(invalid|incorrect).api.key|api.key.(not valid|invalid|expired)|valid api key"
_NO_MODEL = (
    r"model_not_found|(unknown|invalid|no such) model|not a valid model"
    r"|model\b.{0,120}(not found|not exist)"
)
_TOO_LONG = r"context.(length|size|window)|(prompt|input) is too long|too many (input )?tokens"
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


def diagnose(status: int, complaint: str) -> Fault:
    def says(pattern: str) -> bool:
        return re.search(pattern, complaint, re.IGNORECASE) is not None

    if status == 402 or says(_QUOTA):
        return Fault.QUOTA
    if status in (429, 503, 529):
        return Fault.BUSY
    if status in (200, 400, 403, 422, 451) and says(_FILTERED):
        return Fault.FILTERED
    if status in (401, 403, 407) or says(_KEY):
        return Fault.KEY
    # With a 500, llama.cpp means that other calls have filled a shared context, which passes.
    if status == 413 or (status < 500 and says(_TOO_LONG)):
        return Fault.TOO_LONG
    if status in (404, 405, 410, 501) or 300 <= status < 400 or says(_NO_MODEL):
        return Fault.NOT_FOUND
    if 400 <= status < 500 and status not in (408, 409):
        return Fault.INVALID
    return Fault.BROKEN


def complaint_in(body: Any) -> str:
    """The words of an error, without the copy of the request that some servers attach."""
    if isinstance(body, list):
        return " ".join(map(complaint_in, body))
    if not isinstance(body, dict):
        return "" if body is None else str(body)
    names = ("error", "detail", "message", "msg", "loc", "param", "code", "type")
    return " ".join(filter(None, (complaint_in(body.get(name)) for name in names)))


def json_or_none(content: bytes) -> Any:
    try:
        return json.loads(content.decode("utf-8-sig", errors="replace"))
    except ValueError:
        return None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks a client to wait."""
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
    """An error fit for a published store: short, and without keys, addresses or paths."""
    for word in sorted(filter(None, private), key=len, reverse=True):
        # A placeholder key such as "x" must not eat letters out of other words.
        pattern = re.escape(word) if len(word) >= 8 else rf"\b{re.escape(word)}\b"
        text = re.sub(pattern, "[removed]", text)
    text = " ".join(text.split())[:1000].encode(errors="replace").decode()
    return _PRIVATE.sub("[removed]", text)[:400]
