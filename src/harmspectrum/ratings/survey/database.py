"""How the survey's SQLite file is created and opened. Standard library only."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock

from harmspectrum.errors import InputError
from harmspectrum.ratings.survey.damage import explained, is_started, require_whole
from harmspectrum.ratings.survey.formats import migrate


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """Give a checked copy of the database at one moment, or None if no survey was started there.

    The copy is in memory and in the current format. The file itself is left as it is.
    """
    with explained(path), closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        if not is_started(path):
            yield None
            return
        address = f"{path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as file:
            # A query gives up on a locked file, where `backup` would wait for ever.
            file.execute("BEGIN")
            file.execute("SELECT count(*) FROM sqlite_master").fetchone()
            file.backup(copy)
        require_whole(copy, path)
        migrate(copy)
        yield copy


def not_started(path: Path) -> InputError:
    """Return the error for a reader that needs a survey, and finds none."""
    return InputError(f"{path} holds no survey yet. Start one: harmspectrum serve STUDY")


def create(path: Path, fill: Callable[[sqlite3.Connection], object]) -> None:
    """Write a new database at one go, so that an empty or partial file is always a damaged one."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as new:
        migrate(new)
        fill(new)
        content = new.serialize()
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        private = os.open(path.resolve(), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(private, "wb") as file:
            file.write(content)


class Database:
    """The server's one connection. Threads queue on a lock, where SQLite would make them poll."""

    def __init__(self, path: Path) -> None:
        """Open for writing a database that `reading` has accepted, or `create` has made."""
        self.path, self._lock = path, Lock()
        with explained(path):
            self._connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            self._connection.row_factory = sqlite3.Row
            for pragma in (
                "journal_mode = WAL",
                "synchronous = FULL",
                "fullfsync = ON",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                self._connection.execute(f"PRAGMA {pragma}")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Open a transaction, whose writes are on the disk when the block ends."""
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self._connection

    def checkpoint(self) -> None:
        """Move the write-ahead log into the main file and empty it."""
        with self._lock:
            # A long reader must not hold up the participants. The next checkpoint will do.
            self._connection.execute("PRAGMA busy_timeout = 100")
            try:
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._connection.execute("PRAGMA busy_timeout = 30000")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
