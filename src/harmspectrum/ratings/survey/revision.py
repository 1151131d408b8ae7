"""What a survey's database holds, in brief, so that the workflow knows when to rerun."""

from pathlib import Path

from harmspectrum.ratings.survey.database import not_started, reading


def revision(database: Path) -> str | None:
    """Return a mark that changes exactly when a snapshot would, or None if nobody has answered.

    Someone who withdrew counts as having answered, so that the results are made anew without them.
    """
    with reading(database) as connection:
        if connection is None:
            return None
        row = connection.execute(
            "SELECT value FROM revision WHERE EXISTS (SELECT 1 FROM answers) "
            "OR EXISTS (SELECT 1 FROM people WHERE state = 'withdrawn')"
        ).fetchone()
    return row[0] if row else None


def answer_counts(database: Path) -> dict[str, int]:
    """Return how many answers, with attention checks, each consenting person has given."""
    with reading(database) as connection:
        if connection is None:
            raise not_started(database)
        return dict(
            connection.execute(
                "SELECT rater_id, count(*) FROM answers JOIN people USING (rater_id) "
                "WHERE state IN ('started', 'finished') GROUP BY rater_id"
            )
        )
