"""A cheap mark of what a survey's database holds, so that the workflow knows when to rerun."""

from pathlib import Path

from harmspectrum.ratings.survey.database import reading


def revision(database: Path) -> str | None:
    """None until there is an answer. Afterwards it changes exactly when a snapshot would."""
    with reading(database) as connection:
        if connection is None:
            return None
        row = connection.execute(
            "SELECT value FROM revision WHERE EXISTS (SELECT 1 FROM answers)"
        ).fetchone()
    return row[0] if row else None
