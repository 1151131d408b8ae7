"""Snapshots, revisions, and what a restart accepts."""

import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pandas as pd
import pytest
from survey.participants import QUESTIONNAIRE, Participant, prompts, settings

from harmspectrum.errors import InputError
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey import snapshot as snapshots
from harmspectrum.ratings.survey.revision import revision
from harmspectrum.ratings.survey.server import serve
from harmspectrum.ratings.survey.snapshot import snapshot


def test_nothing_is_created_by_looking(database):
    assert revision(database) is None
    with pytest.raises(InputError, match="harmspectrum serve"):
        snapshot(database)
    assert not database.parent.exists()


def test_the_revision_changes_exactly_when_the_snapshot_does(start, database):
    app = start(prompts(2))
    ann = Participant(app).begin()
    assert revision(database) is None
    ann.submit(value=1)
    bob = Participant(app)

    def look():
        return revision(database), [each.to_csv() for each in vars(snapshot(database)[0]).values()]

    for act, changes in [
        (ann.open, False),
        (lambda: bob.submit("/consent", consent="yes"), True),
        (bob.submit, False),
        (lambda: bob.post(value=2), True),
        (lambda: bob.post(value=2), False),
        (ann.rate_all, True),
        (lambda: ann.submit(**ann.choices()), True),
        (lambda: ann.submit(**ann.choices(5)), True),
        (ann.withdraw, True),
        (lambda: start(prompts(2)), False),
    ]:
        before = look()
        act()
        assert [old != new for old, new in zip(before, look(), strict=True)] == [changes] * 2


def test_a_snapshot_is_of_one_moment(start, database, monkeypatch):
    app, select = start(), snapshots._select

    def interrupted(*arguments):
        Participant(app).begin().submit(value=1)
        return select(*arguments)

    monkeypatch.setattr(snapshots, "_select", interrupted)
    responses = snapshot(database)[0]
    assert (len(responses.people), len(responses.trials)) == (0, 0)


def test_items_and_questions_come_back_exactly(start, database):
    items = prompts(3).assign(
        item_id=["007", "NA", "1e3"],
        score=[0.1 + 0.2, None, 1e-300],
        level=pd.array([1, None, 3], dtype="Int64"),
        topic=pd.Categorical(["a", "b", "a"]),
    )
    start(items)
    start(items[::-1].assign(score=0))
    _, frozen, questionnaire = snapshot(database)
    pd.testing.assert_frame_equal(frozen, items, check_exact=True)
    assert questionnaire == QUESTIONNAIRE


@pytest.mark.parametrize("items", [prompts(3), prompts(5), prompts(4).replace("Prompt 3", "New")])
def test_other_prompts_are_refused(start, items):
    start()
    with pytest.raises(InputError, match=r"at 'i[34]'.*new file"):
        start(items)


def test_questions_may_change_until_somebody_comes(start):
    start(questionnaire=Questionnaire())
    Participant(start()).begin()
    with pytest.raises(InputError, match="questions differ"):
        start(questionnaire=Questionnaire())


@pytest.mark.parametrize(
    "items", [prompts(0), prompts(2).assign(item_id="a"), prompts(1).assign(text=" ")]
)
def test_unusable_prompts_are_refused(start, database, items):
    with pytest.raises(InputError):
        start(items)
    assert not database.exists()


@pytest.mark.parametrize(
    ("pragma", "words"), [("user_version", "Upgrade"), ("application_id", "not a harmspectrum")]
)
def test_a_later_or_foreign_database_is_refused(start, database, pragma, words):
    start()
    with closing(sqlite3.connect(database)) as connection:
        connection.execute(f"PRAGMA {pragma} = 99")
    for attempt in (lambda: revision(database), lambda: snapshot(database), start):
        with pytest.raises(InputError, match=words):
            attempt()


def test_a_file_of_another_kind_is_left_alone(start, database):
    database.parent.mkdir()
    database.write_text("a,b\n" * 100)
    for attempt in (lambda: revision(database), start):
        with pytest.raises(InputError, match="cannot be opened"):
            attempt()
    assert database.read_text() == "a,b\n" * 100


def test_a_busy_port_is_explained(database):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(InputError, match="--port"):
        serve(database, prompts(1), **settings(), port=busy.getsockname()[1])
    assert not database.exists()


@pytest.mark.parametrize(("module", "heavy"), [("revision", "pandas"), ("snapshot", "werkzeug")])
def test_the_readers_import_little(module, heavy):
    code = f"import sys, harmspectrum.ratings.survey.{module}; sys.exit({heavy!r} in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
