"""Which consent text each person agreed to, and the migration from a format without it."""

import sqlite3
from contextlib import closing

import pytest
from survey.participants import Participant, link, prompts

from harmspectrum.errors import InputError
from harmspectrum.ratings.collected import to_study
from harmspectrum.ratings.survey import formats
from harmspectrum.ratings.survey.revision import revision
from harmspectrum.ratings.survey.settings import Screening
from harmspectrum.ratings.survey.snapshot import snapshot


def consents(database):
    """Return the table of consents, by each person's platform id."""
    responses, *asked = snapshot(database)
    screening = Screening().model_dump()
    _, tables = to_study(responses, *asked, screening=screening, factors=0, loadings=None)
    platform_ids = responses.people.set_index("rater_id")["platform_id"]
    return tables["consents"].set_index("rater_id").rename(index=platform_ids)


def stored(database):
    """Return the format and every row, as SQLite itself reads them."""
    with closing(sqlite3.connect(database)) as file:
        names = file.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {name: set(file.execute(f"SELECT * FROM {name}")) for (name,) in names}
        return file.execute("PRAGMA user_version").fetchone()[0], rows


def test_the_text_that_was_shown_is_recorded_across_a_restart(start, database):
    app = start(consent="The first text.")
    Participant(app, link("early")).begin().withdraw()
    slow = Participant(app, link("slow"))
    app = slow.client.application = start(consent="The second text, für alle.")
    slow.begin()
    Participant(app, link("late")).begin()
    Participant(app, link("unwilling")).submit("/consent", consent="no")
    table = consents(database)
    assert table["consent_text"].to_dict() == {
        "early": "The first text.",
        "slow": "The first text.",
        "late": "The second text, für alle.",
    }
    assert table["consent_id"].nunique() == 2


def test_a_text_is_never_guessed(start, database):
    app = start()
    old = Participant(app, link("old"))
    assert old.post("/consent", consent="yes", consent_id="0123456789ab").status_code == 409
    assert consents(database).empty
    # The first release's form names no text.
    del old.form["consent_id"]
    old.begin()
    assert consents(database).fillna("").to_numpy().tolist() == [["unknown", ""]]


def test_format_1_is_read_whole_and_left_as_it_is(released, database):
    before, (version, rows) = database.read_bytes(), stored(database)
    responses = snapshot(database)[0]
    assert version == 1
    assert {(revision(database),)} == rows["revision"]
    answers = responses.trials[["rater_id", "position", "value", "seconds"]]
    assert set(answers.itertuples(index=False)) == rows["answers"]
    assert set(responses.profile.itertuples(index=False)) == rows["profile"]
    assert len(responses.people) == len(rows["people"]) == 6
    assert consents(database)["consent_id"].tolist() == ["unknown"] * 5
    assert database.read_bytes() == before


def test_serving_migrates_format_1_and_keeps_every_row(released, start, database):
    (_, rows), items = stored(database), snapshot(database)[1]
    app = start(items, consent="New.")
    version, migrated = stored(database)
    assert version == 2
    assert [text for _, text in migrated.pop("consents")] == ["New."]
    assert migrated == rows | {"people": {(*row, None) for row in rows["people"]}}

    assert "2 of" in Participant(app, link(f"{5:024x}")).page
    Participant(app, link("new")).begin()
    start(items, consent="Newer.")
    assert consents(database)["consent_text"].dropna().to_dict() == {"new": "New."}


def test_a_refused_or_interrupted_start_leaves_format_1(released, start, database, monkeypatch):
    before, items = stored(database), snapshot(database)[1]
    with pytest.raises(InputError, match="prompts differ"):
        start(prompts(2))

    def interrupted(connection):
        formats.migrate(connection)
        raise OSError("No space left on device")

    monkeypatch.setattr("harmspectrum.ratings.survey.survey.migrate", interrupted)
    with pytest.raises(InputError, match="No space"):
        start(items)
    assert stored(database) == before
