"""The survey's SQLite file: its layout and how it is opened. Standard library only."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock

from harmspectrum.errors import InputError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"harm")

_TABLES = """
CREATE TABLE survey (
    id TEXT NOT NULL,
    secret TEXT NOT NULL,
    items BLOB NOT NULL,  -- Parquet, which keeps every column's type
    questionnaire TEXT NOT NULL
);
CREATE TABLE revision (value TEXT NOT NULL);
INSERT INTO revision VALUES ('');
CREATE TABLE people (
    rater_id TEXT PRIMARY KEY,
    state TEXT NOT NULL CHECK (state IN ('started', 'finished', 'declined', 'withdrawn')),
    platform_id TEXT UNIQUE,
    session_digest TEXT,
    code TEXT NOT NULL UNIQUE,
    n_trials INTEGER NOT NULL,
    step INTEGER NOT NULL DEFAULT 0,  -- pages done: instructions, trials, then questions
    failed_checks INTEGER NOT NULL DEFAULT 0,
    started_at REAL NOT NULL,
    active_at REAL NOT NULL,
    seconds REAL
);
CREATE TABLE keys (digest TEXT PRIMARY KEY, rater_id TEXT NOT NULL REFERENCES people);
CREATE TABLE plans (
    rater_id TEXT NOT NULL REFERENCES people,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('item', 'repeat', 'check')),
    item_id TEXT,
    expected INTEGER,
    PRIMARY KEY (rater_id, position)
) WITHOUT ROWID;
CREATE TABLE answers (
    rater_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    value INTEGER CHECK (value BETWEEN 0 AND 100),
    seconds REAL NOT NULL,
    PRIMARY KEY (rater_id, position),
    FOREIGN KEY (rater_id, position) REFERENCES plans
) WITHOUT ROWID;
CREATE TABLE profile (
    rater_id TEXT NOT NULL REFERENCES people,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (rater_id, question)
) WITHOUT ROWID
"""
# What a snapshot can see. Triggers also notice a researcher's own edits.
_VISIBLE_CHANGES = [
    "UPDATE OF state, platform_id, seconds ON people",
    "UPDATE ON answers",
    "UPDATE ON profile",
    *(
        f"{change} ON {table}"
        for change in ("INSERT", "DELETE")
        for table in ("people", "answers", "profile")
    ),
]


def create_tables(connection: sqlite3.Connection) -> None:
    # One statement at a time, since `executescript` would commit the caller's transaction.
    for statement in _TABLES.split(";"):
        connection.execute(statement)
    for number, change in enumerate(_VISIBLE_CHANGES):
        # Random, not counted: a restored backup must not reach an old revision with new answers.
        connection.execute(
            f"CREATE TRIGGER revise_{number} AFTER {change} "
            "BEGIN UPDATE revision SET value = lower(hex(randomblob(16))); END"
        )
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def has_tables(connection: sqlite3.Connection, path: Path) -> bool:
    """False for an empty file. Refuses another program's database, and a later format."""
    if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        return False
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is not a harmspectrum survey. Point `answers` at another file.")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has survey format {version}, and this harmspectrum reads up to "
            f"{FORMAT_VERSION}. Upgrade harmspectrum to open it."
        )
    return True


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        raise InputError(
            f"{path} cannot be opened as a survey database ({error}). Check that `answers` names "
            "the file that `harmspectrum serve` writes, in a folder that you may write to."
        ) from None


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """One read-only transaction, or None if no survey has been started there."""
    if not path.exists():
        yield None
        return
    address = f"{path.resolve().as_uri()}?mode=ro"
    with explained(path), closing(sqlite3.connect(address, uri=True, timeout=30)) as connection:
        connection.execute("BEGIN")
        yield connection if has_tables(connection, path) else None


class Database:
    """The server's one connection. Threads queue on a lock, where SQLite would make them poll."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, Lock()
        with explained(path):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            # Before any pragma, so that a file which is not ours is left as it was.
            has_tables(self._connection, path)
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
        """What was written is on the disk when the block ends."""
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
