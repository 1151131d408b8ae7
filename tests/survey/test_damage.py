"""A damaged database is refused in plain words, and left as it was."""

import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from survey.participants import Participant, prompts

from harmspectrum.errors import InputError
from harmspectrum.ratings.survey.revision import revision
from harmspectrum.ratings.survey.snapshot import snapshot

PAGE = 4096


@pytest.fixture
def current(start):
    """Leave a closed database in the current format, with three people's answers."""
    app = start()
    for _ in range(3):
        Participant(app).begin().finish()
    app.survey.database.close()


@pytest.fixture(params=["released", "current"])
def whole(request, database):
    """The bytes of a whole database, in each format."""
    request.getfixturevalue(request.param)
    return database.read_bytes()


def contents(database):
    responses, items, questionnaire = snapshot(database)
    return [table.to_csv() for table in (*vars(responses).values(), items)], questionnaire


def assert_refused(database, start, words="cut short or damaged"):
    before = database.read_bytes()
    for attempt in (lambda: revision(database), lambda: snapshot(database), start):
        with pytest.raises(InputError, match=words) as refusal:
            attempt()
        assert str(database) in str(refusal.value)
    assert database.read_bytes() == before


def edit(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def test_a_file_cut_anywhere_is_refused(whole, database, start):
    ends = {0, 1, 16, 99, 100, *range(0, len(whole), PAGE), *range(7, len(whole), 9001)}
    for end in ends | {len(whole) - lost for lost in (1, 2, 30, 500, PAGE - 1)}:
        database.write_bytes(whole[:end])
        assert_refused(database, start)


def test_a_lost_page_is_refused_or_held_nothing(whole, database):
    expected = contents(database)
    for at in range(0, len(whole), PAGE):
        database.write_bytes(whole[:at] + bytes(PAGE) + whole[at + PAGE :])
        try:
            assert contents(database) == expected
        except InputError as refusal:
            assert "cut short or damaged" in str(refusal)


def test_no_changed_bit_changes_what_is_read(current, database):
    whole, expected, chance = database.read_bytes(), contents(database), Random(0)
    refused = 0
    for at in chance.sample([at for at, byte in enumerate(whole) if byte], 150):
        changed = bytearray(whole)
        changed[at] ^= 1 << chance.randrange(8)
        database.write_bytes(changed)
        try:
            assert contents(database) == expected
        except InputError:
            refused += 1
    assert refused > 100


def test_a_rating_changed_to_another_valid_one_is_found(start, database):
    app = start()
    Participant(app).begin().submit(value=77)
    app.survey.database.close()
    row = snapshot(database)[0].people["rater_id"][0].encode()
    # The position, 0, takes no bytes, so the value follows the pseudonym.
    database.write_bytes(database.read_bytes().replace(row + bytes([77]), row + bytes([13]), 1))
    assert_refused(database, start)


@pytest.mark.parametrize(
    "script",
    [
        "DROP TABLE profile",
        "DROP TRIGGER revise_0",
        "DELETE FROM survey",
        "DELETE FROM revision",
        "DELETE FROM plans",
        "PRAGMA user_version = 0",
        "PRAGMA ignore_check_constraints = ON; UPDATE answers SET value = 120",
    ],
)
def test_a_missing_or_impossible_part_is_refused(whole, database, start, script):
    edit(database, script)
    assert_refused(database, start)


@pytest.mark.parametrize(
    "script", ["UPDATE survey SET items = x'00'", "UPDATE answers SET seconds = 'soon'"]
)
def test_unreadable_values_are_refused(whole, database, script):
    edit(database, script)
    with pytest.raises(InputError, match="cut short or damaged"):
        snapshot(database)


def test_a_researchers_own_edits_are_no_damage(whole, database):
    answers = len(snapshot(database)[0].trials)
    edit(
        database,
        "ALTER TABLE people ADD COLUMN paid; CREATE TABLE notes (note); "
        "CREATE VIEW old AS SELECT * FROM notes; DROP TABLE notes; "
        "DELETE FROM answers WHERE (rater_id, position) IN "
        "(SELECT rater_id, position FROM answers LIMIT 1); VACUUM",
    )
    assert len(snapshot(database)[0].trials) == answers - 1


def test_the_log_of_a_lost_or_emptied_file_is_kept(start, database):
    app, log = start(), Path(f"{database}-wal")
    Participant(app).begin().submit(value=1)
    logged = log.read_bytes()
    app.survey.database.close()
    log.write_bytes(logged)
    database.write_bytes(b"")
    assert_refused(database, start, "it is empty")
    database.unlink()
    with pytest.raises(InputError, match="is missing, but"):
        start()
    assert log.read_bytes() == logged


def test_a_start_that_fails_leaves_no_empty_file(start, database):
    with pytest.raises(ValueError):
        start(prompts(2).assign(unstorable=[1, "one"]))
    assert not database.exists()


def test_damage_while_serving_promises_nothing(start, database, caplog):
    app = start()
    person = Participant(app).begin().finish()
    # Another writer makes the server drop the pages that it remembers.
    edit(database, "UPDATE people SET seconds = 1; PRAGMA wal_checkpoint(TRUNCATE)")
    database.write_bytes(database.read_bytes()[:PAGE])
    assert person.open().reply.status_code == 503
    assert "tell the researcher" in person.page
    assert "may be damaged" in caplog.text
