"""How many ratings each prompt has, and how many are on their way."""

import time
from collections import Counter
from sqlite3 import Connection, Row

from harmspectrum.ratings.survey.survey import Survey


def standing(survey: Survey, person: Row) -> str:
    """Return a person's state, with separate states for those whose ratings do not count."""
    if person["state"] in ("declined", "withdrawn"):
        return person["state"]
    if not survey.passes(person["failed_checks"]):
        return "failed checks"
    if person["state"] == "finished":
        return "finished"
    idle = time.time() - person["active_at"]
    return "active" if idle < 60 * survey.design["release_after_minutes"] else "away"


def coverage(survey: Survey, connection: Connection) -> tuple[Counter[str], Counter[str]]:
    """Count, for each item, the finished people who rated it and the active people who hold it.

    Someone who is away releases even the items that they answered, because screening leaves out
    the unfinished. If they come back they carry on, and those items get a rating to spare.
    """
    counts: dict[str, Counter[str]] = {"finished": Counter(), "active": Counter()}
    for person in connection.execute("SELECT * FROM people").fetchall():
        if (group := standing(survey, person)) in counts:
            rows = connection.execute(
                "SELECT item_id FROM plans WHERE rater_id = ? AND kind = 'item'",
                (person["rater_id"],),
            )
            counts[group].update(item for (item,) in rows)
    return counts["finished"], counts["active"]
