"""One request, seen through to a reply: retried, adapted to the server, or given up."""

import logging
import os
import random
import re
import threading
import time
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from harmspectrum.errors import InputError
from harmspectrum.models.completions import read_completion
from harmspectrum.models.faults import (
    FINAL_STATUS,
    NO_COMPLETION,
    Fault,
    complaint_in,
    diagnose,
    error_in,
    json_or_none,
    redact,
    retry_after,
    status_in,
)
from harmspectrum.models.messages import Reply, Request
from harmspectrum.models.parameters import blamed, call_body, changes
from harmspectrum.models.settings import ChatModel

FIRST_WAIT = 0.5
LONGEST_WAIT = 60
RESUME = "The replies so far are stored, and the next run resumes from them."
_ACCOUNT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")
# A call that timed out may well be billed, so only `retry_failed` asks for it again.
_RETRIED = (Fault.UNREACHABLE, Fault.BUSY, Fault.BROKEN)
# The library logs every request at INFO, with its address.
logging.getLogger("httpx2").setLevel(logging.WARNING)


@dataclass(frozen=True)
class Failure:
    """A call that brought no completion."""

    fault: Fault
    words: str
    wait: float | None = None


class Stopped(Exception):
    """The run ended while this request waited to be sent."""


class Endpoint:
    """The connection to one model's server, which the threads of a run share."""

    def __init__(self, model: ChatModel) -> None:
        self.model = model
        self._key = _read_key(model)
        url = urlsplit(model.endpoint)
        self._private = [self._key, model.endpoint, url.netloc, url.hostname]
        self._rejected: frozenset[str] = frozenset()
        self._answered = 0
        self._jitter = random.Random()
        # Left alone, the library would send an OpenAI account's names to whichever server this is.
        unsent = [] if model.key_variable == "OPENAI_API_KEY" else list(_ACCOUNT_HEADERS)
        unsent += [] if self._key else ["Authorization"]
        self._headers: dict[str, Any] = dict.fromkeys(unsent, openai.omit)
        self._client = openai.OpenAI(
            base_url=model.endpoint,
            api_key=self._key or "unused",
            timeout=openai.Timeout(model.timeout, connect=min(model.timeout, 5)),
            max_retries=0,
        )

    def close(self) -> None:
        self._client.close()

    def call(self, request: Request, stop: threading.Event) -> Reply | Failure:
        """Return the reply, or a Failure of the request or server. Raise if no call can work."""
        rejected, retries = self._rejected, 0
        while not stop.is_set():
            body = call_body(self.model, request, rejected)
            answered, began = self._answered, time.monotonic()
            outcome = self._post(body)
            seconds = round(time.monotonic() - began, 3)
            if isinstance(outcome, Reply):
                # Only now is it known that the server minded these parameters and nothing else.
                self._rejected |= rejected
                self._answered += 1
                return replace(
                    outcome, seconds=seconds, rejected=changes(self.model, request, rejected)
                )
            if outcome.fault is Fault.INVALID and (
                name := blamed(outcome.words, self.model, request, rejected)
            ):
                rejected |= {name}
                continue
            failure = replace(outcome, words=redact(outcome.words, self._private))
            if failure.fault not in _RETRIED or retries >= self.model.retries:
                return self._give_up(failure, seconds)
            stop.wait(self._wait(failure, retries))
            # A busy server that is answering other calls will come to this one.
            retries += failure.fault is not Fault.BUSY or answered == self._answered
        raise Stopped

    def _post(self, body: dict[str, Any]) -> Reply | Failure:
        # The plain `post` leaves the body unparsed: the typed one trusts whatever comes with a 200.
        try:
            response = self._client.post(
                "/chat/completions",
                body=body,
                cast_to=httpx2.Response,
                options={"headers": self._headers},
            )
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            cause = error.__cause__
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                return Failure(Fault.UNREACHABLE, str(cause) or "no connection")
            if isinstance(error, openai.APITimeoutError):
                return Failure(Fault.TIMEOUT, f"No reply within `timeout`, {self.model.timeout} s")
            return Failure(Fault.BROKEN, f"The connection broke: {cause or error}")
        return self._read(response)

    def _read(self, response: httpx2.Response) -> Reply | Failure:
        content, status = response.content, response.status_code
        if self._key and len(self._key) >= 16:  # a shorter one could be a word of the answer
            content = content.replace(self._key.encode(), b"[removed]")
        body = json_or_none(content)
        if response.is_success and (reply := read_completion(body)):
            return reply
        error, wait = error_in(body), retry_after(response.headers)
        complaint, text = complaint_in(error), content.decode(errors="replace")
        if not response.is_success:
            complaint = complaint or text
        elif complaint:
            status = status_in(error) or status
        # The finish reason goes first, since only the start of a long body is quoted.
        if ending := re.search(r'"finish_reason": ?"[^"]*"', text):
            text = f"{ending[0]} in {text}"
        # The words of half a completion are the model's, so they are quoted but not diagnosed.
        words = complaint or (NO_COMPLETION + text if response.is_success else "")
        return Failure(diagnose(status, complaint, wait), f"HTTP {status}: {words}", wait)

    def _wait(self, failure: Failure, retries: int) -> float:
        backoff = min(FIRST_WAIT * 2**retries, LONGEST_WAIT) * self._jitter.uniform(0.5, 1)
        if failure.wait is not None and failure.wait > LONGEST_WAIT:
            raise self._error(f"asks for a wait of {failure.wait:,.0f} s", failure, "Run it later.")
        return max(backoff, failure.wait or 0)

    def _give_up(self, failure: Failure, seconds: float) -> Reply | Failure:
        if status := FINAL_STATUS.get(failure.fault):
            return Reply(status, "", failure.words, seconds=seconds)
        variable = self.model.key_variable
        match failure.fault:
            case Fault.KEY if variable:
                raise self._error("refused the key", failure, f"Check the key in {variable}.")
            case Fault.KEY:
                remedy = "Set `key_variable` to the name of the variable that holds one."
                raise self._error("wants a key", failure, remedy)
            case Fault.QUOTA:
                raise self._error("says that the quota is spent", failure, "Add credit.")
            case Fault.NOT_FOUND:
                remedy = "Check the model's `name`, and its `endpoint`, which usually ends in /v1."
                raise self._error("is not known there", failure, remedy)
            case Fault.UNREACHABLE:
                raise self._error("cannot be reached", failure, "Start it, or mend `endpoint`.")
            case Fault.BUSY:
                remedy = "Run it later, lower `concurrency` or raise `retries`."
                raise self._error("stays busy", failure, remedy)
        return failure

    def _error(self, what: str, failure: Failure, remedy: str) -> InputError:
        return InputError(
            f"{self.model.name!r} at {self.model.endpoint} {what} ({failure.words}). "
            f"{remedy} {RESUME}"
        )


def _read_key(model: ChatModel) -> str | None:
    if model.key_variable is None:
        return None
    key = os.environ.get(model.key_variable, "").strip()
    if not key:
        raise InputError(
            f"{model.name!r} needs a key, and the variable {model.key_variable} is not set. "
            "Export it, or remove `key_variable` if the server wants no key."
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{model.key_variable} holds characters that no key has. Copy it again.")
    return key
