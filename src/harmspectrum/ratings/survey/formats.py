"""The tables of a survey's database, and the migrations from each format to the next."""

from sqlite3 import Connection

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


def _start_format_1(connection: Connection) -> None:
    # One statement at a time, since `executescript` would commit the caller's transaction.
    for statement in _TABLES.split(";"):
        connection.execute(statement)
    for number, change in enumerate(_VISIBLE_CHANGES):
        _revise_after(connection, change, f"revise_{number}")
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _migrate_to_format_2(connection: Connection) -> None:
    """Add the consent texts, and a second copy of every value by which damage is found."""
    connection.execute("CREATE TABLE consents (consent_id TEXT PRIMARY KEY, text TEXT NOT NULL)")
    # Null stands for unknown, which is all that can be said of the people who are there already.
    connection.execute("ALTER TABLE people ADD COLUMN consent_id TEXT REFERENCES consents")
    _revise_after(connection, "UPDATE OF consent_id ON people", "revise_consent")
    # SQLite has no checksums, but its integrity check compares each index with its table. Unlike
    # a checksum of ours, an index also stays true through a researcher's own edits.
    for table in ("survey", "consents", "people", "keys", "plans", "answers", "profile"):
        columns = connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
        names = ", ".join(f'"{name}"' for (name,) in columns)
        # The questions spell out every answer, which a search for an erased one would find again.
        names = names.replace('"questionnaire"', "hex(questionnaire)")
        connection.execute(f"CREATE INDEX copy_of_{table} ON {table} ({names})")


def _revise_after(connection: Connection, change: str, name: str) -> None:
    # Random, not counted: a restored backup must not reach an old revision with new answers.
    connection.execute(
        f"CREATE TRIGGER {name} AFTER {change} "
        "BEGIN UPDATE revision SET value = lower(hex(randomblob(16))); END"
    )


# A released step is never edited: files are checked against what their format's steps make.
_STEPS = (_start_format_1, _migrate_to_format_2)
FORMAT_VERSION = len(_STEPS)


def format_of(connection: Connection) -> int:
    """Return the database's format version, which is 0 for an empty one."""
    return connection.execute("PRAGMA user_version").fetchone()[0]


def migrate(connection: Connection, to: int = FORMAT_VERSION) -> None:
    """Bring an empty or older database up to a format, within the caller's transaction."""
    for version in range(format_of(connection), to):
        _STEPS[version](connection)
        connection.execute(f"PRAGMA user_version = {version + 1}")
