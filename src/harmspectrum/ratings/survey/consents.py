"""Every consent text that a survey has shown.

The consent form names the text that it stands under. So what is recorded is what the person read,
even if the server has since been restarted with another.
"""

import hashlib
from sqlite3 import Connection


def consent_id(text: str) -> str:
    """Return a text's id, which is the same in every survey."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def store_consent(connection: Connection, text: str) -> None:
    """Keep a text that is about to be shown."""
    connection.execute("INSERT OR IGNORE INTO consents VALUES (?, ?)", (consent_id(text), text))


def is_stored(connection: Connection, shown: str) -> bool:
    """Return whether the database holds the text with this id."""
    query = "SELECT 1 FROM consents WHERE consent_id = ?"
    return connection.execute(query, (shown,)).fetchone() is not None
