"""Many calls at once, each stored as it returns, stopping when the server is at fault."""

import queue
import random
import threading
from collections import deque
from collections.abc import Generator, Mapping

from harmspectrum.errors import InputError
from harmspectrum.models.endpoint import RESUME, Endpoint, Failure, Stopped
from harmspectrum.models.faults import Fault
from harmspectrum.models.messages import Reply, Request
from harmspectrum.models.store import Store


class Dispatch:
    """Sends a batch of calls, and stores a failure only once a later reply shows a sound server.

    So an outage leaves no failures in the store, and the next run simply asks again.
    """

    def __init__(self, endpoint: Endpoint, store: Store, requests: Mapping[str, Request]) -> None:
        self._endpoint, self._store = endpoint, store
        self._waiting = deque(requests.items())
        self._held: list[tuple[str, Reply]] = []
        self._advice = ""
        self._answered = False
        self._error: BaseException | None = None
        self._stored: queue.SimpleQueue[Reply | None] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._mutex = threading.Lock()
        self._random = random.Random(0)

    def replies(self) -> Generator[Reply, None, None]:
        """Yield replies as they are stored. An error waits until the calls in flight are stored."""
        working = min(self._endpoint.model.concurrency, len(self._waiting))
        try:
            for _ in range(working):
                # Daemons, so that Ctrl-C does not wait for a slow server.
                threading.Thread(target=self._work, daemon=True).start()
            while working:
                if reply := self._stored.get():
                    yield reply
                else:
                    working -= 1
        finally:
            self._stop.set()
        self._endpoint.close()
        if self._error:
            raise self._error
        if self._held and not self._store.has_answers():
            name, words = self._endpoint.model.name, self._held[-1][1].raw
            raise InputError(f"{name!r} has answered no call yet ({words}). {self._advice}")
        for key, failure in self._held:
            self._store.add(key, failure)
            yield failure

    def _work(self) -> None:
        try:
            while job := self._next():
                key, request = job
                self._settle(key, self._endpoint.call(request, self._stop))
        except Stopped:
            pass
        except BaseException as error:
            self._error = self._error or error
            self._stop.set()
        finally:
            self._stored.put(None)

    def _next(self) -> tuple[str, Request] | None:
        with self._mutex:
            if not self._waiting:
                return None
            # Neighbours tend to fail alike, so one from elsewhere is the fairer test of the server.
            place = self._random.randrange(len(self._waiting)) if self._held else 0
            job = self._waiting[place]
            del self._waiting[place]
            return job

    def _settle(self, key: str, outcome: Reply | Failure) -> None:
        with self._mutex:
            if isinstance(outcome, Failure):
                self._hold(key, outcome)
                return
            settled = [(key, outcome)]
            self._answered = True
            # A slow reply that arrives after the stop does not clear the server.
            if not self._stop.is_set():
                settled, self._held = settled + self._held, []
        for settled_key, reply in settled:
            self._store.add(settled_key, reply)
            self._stored.put(reply)

    def _hold(self, key: str, failure: Failure) -> None:
        model = self._endpoint.model
        self._held.append((key, Reply("failed", "", failure.words)))
        self._advice = "Check the server and the model's settings."
        if failure.fault is Fault.FORBIDDEN:
            self._advice = "Check that `key_variable` names a key that may use this model."
        # Retries make failures finish last, so a row of them at the very end proves nothing.
        at_the_end = self._answered and not self._waiting
        if len(self._held) >= model.max_failures and not at_the_end:
            raise InputError(
                f"{len(self._held)} calls in a row to {model.name!r} failed ({failure.words}). "
                f"{self._advice} If the requests themselves are at "
                f"fault, raise `max_failures` to record them as failed. {RESUME}"
            )
