"""Telling a whole survey database from a damaged one, which SQLite would often read anyway."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from harmspectrum.errors import InputError
from harmspectrum.ratings.survey.formats import APPLICATION_ID, FORMAT_VERSION, format_of, migrate

# The file could not be reached, and nothing is known against its contents.
_OUT_OF_REACH = ("BUSY", "LOCKED", "CANTOPEN", "PERM", "READONLY", "IOERR", "FULL", "PROTOCOL")


def damaged(path: Path, sign: str) -> InputError:
    """Return the error that refuses a damaged database. `sign` says how the damage shows."""
    return InputError(
        f"{path} cannot be opened: it was cut short or damaged, or is no survey database ({sign}). "
        "Restore it from a backup or copy it again, and keep this file until you have. To start "
        "afresh, move it away or point `answers` at a new file."
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of SQLite and of the disk into plain words."""
    try:
        yield
    except UnicodeDecodeError:
        raise damaged(path, "some of its text is garbled") from None
    except (sqlite3.DatabaseError, OSError) as error:
        name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if isinstance(error, OSError) or name.startswith(_OUT_OF_REACH):
            raise InputError(
                f"{path} cannot be opened as a survey database ({error}). Check that `answers` "
                "names the file that `harmspectrum serve` writes, in a folder that you may write "
                "to."
            ) from None
        # SQLite's own message may quote garbled bytes, or somebody's answers.
        raise damaged(path, "SQLite cannot read it") from None


def is_started(path: Path) -> bool:
    """Return whether a survey was started at this path, without letting SQLite near it.

    SQLite takes an empty or missing file for a new database, and deletes the log beside it.
    """
    if path.exists():
        if not path.stat().st_size:
            raise damaged(path, "it is empty")
        return True
    log = Path(f"{path.resolve()}-wal")
    if log.exists() and log.stat().st_size:
        raise InputError(
            f"{path} is missing, but {log.name} beside it holds its latest changes. Put the "
            f"database back. To start afresh, move {log.name} away too."
        )
    return False


def require_whole(copy: sqlite3.Connection, path: Path) -> None:
    """Refuse a damaged database, another program's, and a later format.

    `copy` holds the file in memory, since SQLite skips CHECK constraints in a read-only file.
    """
    if not copy.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise damaged(path, "it holds no tables")
    if copy.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is not a harmspectrum survey. Point `answers` at another file.")
    if (version := format_of(copy)) > FORMAT_VERSION:
        raise InputError(
            f"{path} has survey format {version}, and this harmspectrum reads up to "
            f"{FORMAT_VERSION}. Upgrade harmspectrum to open it."
        )
    # SQLite fills up a cut page with zeros.
    if path.stat().st_size % copy.execute("PRAGMA page_size").fetchone()[0]:
        raise damaged(path, "it ends in the middle of a page")
    if version < 1 or not _parts_of_format(version) <= _parts(copy):
        raise damaged(path, "its tables are not as they were made")
    if copy.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise damaged(path, "it fails SQLite's integrity check")
    if copy.execute("PRAGMA foreign_key_check(answers)").fetchone():
        raise damaged(path, "some answers belong to no prompt")
    for table in ("survey", "revision"):
        if copy.execute(f"SELECT count(*) FROM {table}").fetchone()[0] != 1:
            raise damaged(path, f"its table {table!r} does not have one row")


def _parts(connection: sqlite3.Connection) -> set[tuple]:
    """Return every column, index and trigger. A researcher may have added some of their own."""
    columns = (
        "SELECT m.name, c.* FROM (SELECT name FROM sqlite_master WHERE type = 'table') AS m, "
        "pragma_table_info(m.name) AS c"
    )
    others = "SELECT name, sql FROM sqlite_master WHERE type != 'table'"
    return {*connection.execute(columns), *connection.execute(others)}


def _parts_of_format(version: int) -> set[tuple]:
    with closing(sqlite3.connect(":memory:")) as blank:
        migrate(blank, to=version)
        return _parts(blank)
