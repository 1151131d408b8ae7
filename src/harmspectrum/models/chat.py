"""The one client through which every stage asks a language model, paying for no call twice."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

from harmspectrum.errors import InputError, listing
from harmspectrum.models.messages import Logprobs, Reply, Request
from harmspectrum.models.parameters import CONSEQUENCES, RESERVED
from harmspectrum.models.settings import ChatModel
from harmspectrum.models.store import Store, request_key
from harmspectrum.models.stored_failures import rediagnosed
from harmspectrum.progress import progress

__all__ = ["Chat", "Logprobs", "Reply", "Request"]
log = logging.getLogger(__name__)


class Chat:
    """The client for one model. `allow` takes the number of calls needed, and may lower it."""

    def __init__(
        self,
        model: ChatModel,
        store: Path,
        *,
        retry_failed: bool = False,
        allow: Callable[[int], int] | None = None,
    ) -> None:
        if reserved := [name for name in RESERVED if name in model.extra]:
            raise InputError(f"The `extra` of {model.name!r} may not set {listing(reserved)}.")
        self.model = model
        self._store = Store(Path(store), model.name)
        self._retry_failed = retry_failed
        self._allow = allow
        self._retried: set[str] = set()
        self._warned: set[str] = set()

    def stored(self, requests: Sequence[Request]) -> list[Reply | None]:
        """Return each stored reply, or None where a call is needed. It needs no network or key."""
        self._store.refresh()
        return [self._usable(request_key(self.model, request)) for request in requests]

    def ask(self, requests: Sequence[Request], label: str) -> list[Reply]:
        """Return the replies, in order. Identical requests share one call."""
        keys = [request_key(self.model, request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        self._store.refresh()
        made: list[Reply] = []
        reused = len(distinct) - len(self._needed(distinct))
        try:
            if reused < len(distinct):
                with self._store.turn():
                    needed = self._needed(distinct)  # another job may have had its turn first
                    reused = len(distinct) - len(needed)
                    self._call(needed, label, made)
        finally:
            log.info("%s: %s", label, _account(self.model, made, reused))
        replies = {key: reply for key in distinct if (reply := self._reply(key))}
        self._review(distinct, replies, label)
        return [replies[key] for key in keys]

    def _reply(self, key: str) -> Reply | None:
        # Not in the store, where an old failure would then outrank the answer to its retry.
        reply = self._store.get(key)
        return reply and rediagnosed(reply)

    def _usable(self, key: str) -> Reply | None:
        reply = self._reply(key)
        if reply and reply.status == "failed" and self._retry_failed and key not in self._retried:
            return None
        return reply

    def _needed(self, requests: Mapping[str, Request]) -> dict[str, Request]:
        return {key: request for key, request in requests.items() if not self._usable(key)}

    def _call(self, needed: Mapping[str, Request], label: str, made: list[Reply]) -> None:
        if not needed:
            return
        # The library takes a second to import, which a run from the store need not pay.
        from harmspectrum.models.dispatch import Dispatch
        from harmspectrum.models.endpoint import Endpoint

        endpoint = Endpoint(self.model)  # first, so that a missing key uses up no allowance
        allowed = max(0, self._allow(len(needed))) if self._allow else len(needed)
        chosen = dict(islice(needed.items(), allowed))
        with closing(Dispatch(endpoint, self._store, chosen).replies()) as replies:
            for reply in progress(replies, label, len(chosen)):
                made.append(reply)
                self._warn_of(reply)  # at once, while stopping can still save money
        self._retried.update(chosen)
        if remaining := len(needed) - len(chosen):
            raise InputError(
                f"{label}: the cap allowed {len(chosen):,} of the {len(needed):,} calls to "
                f"{self.model.name!r}, and {remaining:,} remain. The replies so far are stored. "
                "Raise `max_calls` (`--max-calls`), or run again to make the next calls."
            )

    def _review(
        self, requests: Mapping[str, Request], replies: Mapping[str, Reply], label: str
    ) -> None:
        """Warn of faults in the replies, stored ones too, since a rerun publishes them again."""
        for key, reply in replies.items():
            self._warn_of(reply)
            absent = requests[key].logprobs and reply.text and reply.logprobs is None
            if absent and "logprobs" not in reply.rejected:
                self._warn("ignored `logprobs`, so replies lack token probabilities")
        if failures := [reply.raw for reply in replies.values() if reply.status == "failed"]:
            log.warning(
                "%s: %s of %s requests to %r failed; `retry_failed` asks again. Most often: %s",
                label,
                f"{len(failures):,}",
                f"{len(replies):,}",
                self.model.name,
                Counter(raw.partition("\n")[0] for raw in failures).most_common(1)[0][0],
            )

    def _warn_of(self, reply: Reply) -> None:
        for name in reply.rejected:
            self._warn(f"rejected `{name}`, {CONSEQUENCES.get(name, 'so it was left out')}")
        if reply.status == "truncated" and not reply.text:
            self._warn("used up `max_tokens` before it began an answer; thinking needs more")

    def _warn(self, what: str) -> None:
        if what not in self._warned:
            self._warned.add(what)
            log.warning("%r %s.", self.model.name, what)


def _account(model: ChatModel, made: Sequence[Reply], reused: int) -> str:
    prompt = sum(reply.prompt_tokens or 0 for reply in made)
    completion = sum(reply.completion_tokens or 0 for reply in made)
    uncounted = sum(reply.prompt_tokens is None and bool(reply.text) for reply in made)
    return (
        f"{len(made):,} calls made to {model.name!r}, {reused:,} replies reused; "
        f"{prompt:,} prompt and {completion:,} completion tokens"
        + (f", without {uncounted:,} replies that had no count." if uncounted else ".")
    )
