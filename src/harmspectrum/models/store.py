"""Paid replies, kept for good: a folder for each model, and in it JSON Lines for each writer.

No file is ever rewritten and no two have one name, so stores are merged by copying.
"""

import hashlib
import json
import logging
import os
import re
import secrets
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import UTC, datetime
from io import FileIO
from pathlib import Path

from harmspectrum.errors import InputError
from harmspectrum.models.messages import Reply, Request
from harmspectrum.models.settings import ChatModel

VERSION = 1
STATUSES = ("ok", "refused", "truncated", "failed")
log = logging.getLogger(__name__)


def request_key(model: ChatModel, request: Request) -> str:
    """Hash all that shapes the reply. Any change here would make every stored reply unfindable."""
    recipe = {
        "model": model.name,
        "messages": request.messages,
        "temperature": None if model.temperature is None else float(model.temperature),
        "max_tokens": int(model.max_tokens),
        "extra": model.extra,
        "logprobs": bool(request.logprobs),
        "schema": request.schema if model.send_schema else None,
        "repeat": int(request.repeat),
    }
    return hashlib.sha256(json.dumps(recipe, sort_keys=True, default=dict).encode()).hexdigest()


class Store:
    """One model's stored replies. If a request has several, the earliest success is used."""

    def __init__(self, root: Path, model_name: str) -> None:
        # Local servers name a model by its path, which has no place in a published store.
        last_part = re.split(r"[/\\]", model_name.rstrip("/\\"))[-1]
        self.folder = root / (re.sub(r"[^a-z0-9.]+", "-", last_part.lower()).strip("-.") or "model")
        self._best: dict[str, tuple[str, Reply]] = {}  # with the name of the file that holds it
        self._sizes: dict[Path, int] = {}
        self._own: set[Path] = set()
        self._file: FileIO | None = None
        self._mutex = threading.Lock()

    def get(self, key: str) -> Reply | None:
        return self._best[key][1] if key in self._best else None

    def has_answers(self) -> bool:
        return any(reply.status != "failed" for _, reply in self._best.values())

    def refresh(self) -> None:
        """Take in what other writers have added."""
        try:
            # Archives made on macOS put a hidden twin beside each file.
            for path in sorted(self.folder.glob("[!.]*.jsonl")):
                size = path.stat().st_size
                if path not in self._own and size != self._sizes.get(path):
                    with self._mutex:
                        for key, reply in _read(path):
                            self._offer(key, reply, path.name)
                    self._sizes[path] = size
        except OSError as error:
            raise InputError(f"Cannot read the reply store {self.folder}: {error}.") from error

    def add(self, key: str, reply: Reply) -> None:
        """Store a reply, and return once it is on the disk. Threads may call this at once."""
        line = json.dumps({"version": VERSION, "key": key, **vars(reply)}, allow_nan=False)
        unwritten = line.encode() + b"\n"
        try:
            with self._mutex:
                # Forgotten until the write succeeds, so that nothing follows a torn line.
                file, self._file = self._file or self._new_file(), None
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                self._file = file
                self._offer(key, reply, Path(file.name).name)
            # Outside the mutex, so that on a slow disk the threads share one flush.
            os.fsync(file.fileno())
        except OSError as error:
            raise self._unwritable(error) from error

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Hold the model's lock, or two jobs would each pay for the requests they share."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / ".lock")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                log.info("Waiting for another job that is calling %s.", self.folder.name)
                lock.acquire()
        except OSError as error:
            raise self._unwritable(error) from error
        try:
            self.refresh()
            yield
        finally:
            lock.release()

    def _offer(self, key: str, reply: Reply, file: str) -> None:
        if key in self._best:
            held_file, held = self._best[key]
            if held.status == "failed":
                if reply.status == "failed" and file < held_file:  # the latest error says most
                    return
            elif reply.status == "failed" or file >= held_file:
                return
        self._best[key] = (file, reply)

    def _new_file(self) -> FileIO:
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{secrets.token_hex(4)}.jsonl"
        self._own.add(path)
        # Kept open for the store's life: threads that queue to open it hold up their calls.
        file = FileIO(path, "x")
        weakref.finalize(self, file.close)
        return file

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(
            f"Cannot write to the reply store {self.folder}: {error.strerror or error}. "
            "No more calls are made until their replies can be kept."
        )


def _read(path: Path) -> Iterator[tuple[str, Reply]]:
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                yield _parse(line, path)
            except InputError:
                raise
            except (ValueError, KeyError, TypeError) as error:
                if not line.endswith(b"\n"):  # its writer was killed, or is still at work
                    return
                # Skipping it would pay for the reply again, and could change published numbers.
                raise InputError(
                    f"{path}, line {number} is not a stored reply. Restore the file from a copy, "
                    "or delete the line to have its request asked again."
                ) from error


def _parse(line: bytes, path: Path) -> tuple[str, Reply]:
    record = json.loads(line)
    if record["version"] > VERSION:
        raise InputError(
            f"{path} is in store format {record['version']}, and this harmspectrum reads up to "
            f"{VERSION}. Upgrade harmspectrum."
        )
    reply = Reply(**{field.name: record[field.name] for field in fields(Reply)})
    if reply.status not in STATUSES:
        raise ValueError(reply.status)
    logprobs = None if reply.logprobs is None else tuple((t, top) for t, top in reply.logprobs)
    return record["key"], replace(reply, logprobs=logprobs, rejected=tuple(reply.rejected))
