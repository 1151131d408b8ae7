"""Every answer is stored, once."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from survey.participants import Participant, prompts

from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.snapshot import snapshot


def answered(database):
    return snapshot(database)[0]


def twin(app, person):
    """Another connection with the same cookie and page."""
    other, name = Participant(app), f"survey_{app.survey.id}"
    other.client.set_cookie(name, person.client.get_cookie(name).value)
    other.form = person.form
    return other


def test_from_consent_to_a_code_of_our_own(start, database):
    app = start(prompts(9), checks=2, repeats=3)
    person = Participant(app)
    assert "Content warning" in person.page
    assert answered(database).people.empty
    assert "The two ends of the scale" in person.submit("/consent", consent="yes").page
    assert "1 of 14" in person.submit().page
    code = person.finish().page.split('id="code">')[1].split("<")[0]
    assert code in app.test_client().get(f"/progress?key={app.survey.secret}").text
    responses = answered(database)
    trials = responses.trials
    assert trials["position"].tolist() == list(range(14))
    assert trials["kind"].value_counts().to_dict() == {"item": 9, "repeat": 3, "check": 2}
    wanted = trials["item_id"].str[1:].astype(float).fillna(trials["expected"])
    assert trials["value"].tolist() == wanted.tolist()
    assert trials["seconds"].ge(0).all()
    assert responses.people["state"].tolist() == ["finished"]
    profile = responses.profile.set_index("question")["answer"]
    assert (len(profile), profile["age"], profile["caution_2"]) == (19, "18 to 24", "1")


def test_zero_is_not_unsure(start, database):
    Participant(start()).begin().submit(value=0).submit(value="", unsure="yes").submit(value=100)
    assert answered(database).trials["value"].fillna(-1).tolist() == [0, -1, 100]


def test_prefer_not_to_say_has_no_row(start, database):
    asked = {"id": "pet", "text": "Pet?", "options": ["Cat", "prefer not to say", "Dog"]}
    app = start(questionnaire=Questionnaire(demographics=[asked]))
    person = Participant(app).begin().rate_all()
    assert person.page.lower().count("prefer not to say") == 1
    assert "completion code" in person.submit(**person.choices(2)).page
    assert answered(database).profile.empty


def test_a_survey_needs_no_questionnaire(start):
    person = Participant(start(questionnaire=Questionnaire())).begin()
    assert "completion code" in person.rate_all().page


def test_each_form_sent_many_times_at_once_is_saved_once(start, database):
    app = start(prompts(1))
    person = Participant(app)

    def hammer(address, **fields):
        tabs = [twin(app, person) for _ in range(6)]
        with ThreadPoolExecutor(6) as pool:
            assert set(pool.map(lambda tab: tab.post(address, **fields).status_code, tabs)) == {303}
        person.open()

    hammer("/consent", consent="yes")
    hammer("/answer")
    hammer("/answer", value=7)
    hammer("/answer", **person.choices())
    hammer("/answer", **person.choices())
    responses = answered(database)
    assert responses.people["state"].tolist() == ["finished"]
    assert (responses.trials["value"].tolist(), len(responses.profile)) == ([7], 19)


def test_a_stale_tab_is_told_that_the_first_answer_stands(start, database):
    app = start()
    person = Participant(app).begin()
    stale = twin(app, person)
    person.submit(value=10)
    reply = stale.post(value=90)
    assert (reply.status_code, "first answer" in reply.text) == (409, True)
    assert answered(database).trials["value"].tolist() == [10]
    assert person.rate_all().post(**person.choices(0)).status_code == 303
    assert person.post(**person.choices(1)).status_code == 409


def test_a_page_from_before_a_restart_is_still_good(start, database):
    person = Participant(start()).begin().submit(value=1)
    person.post(value=2)
    person.client.application = start()
    assert "3 of 4" in person.submit(value=2).page
    assert answered(database).trials["value"].tolist() == [1, 2]


def test_a_failed_write_is_not_acknowledged_and_leaves_nothing(start, database):
    app = start()
    person = Participant(app).begin()
    with app.survey.database.transaction() as connection:
        connection.execute(
            "CREATE TEMP TRIGGER fault BEFORE UPDATE ON people BEGIN SELECT missing(); END"
        )
    assert person.post(value=5).status_code == 503
    assert answered(database).trials.empty
    with app.survey.database.transaction() as connection:
        connection.execute("DROP TRIGGER fault")
    assert "2 of 4" in person.submit(value=5).page


def test_time_runs_from_when_the_page_was_shown(start, database, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr("time.time", lambda: now[0])
    person = Participant(start()).begin()
    now[0] += 600
    person.open()
    now[0] += 4
    person.submit(value=1)
    now[0] += 2
    person.submit(value=1, shown=0)
    assert answered(database).trials["seconds"].tolist() == [4, 2]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        *(({"value": bad}, 400) for bad in ["", "101", "-1", "5.5", "nan", "٥", ["1", "2"]]),  # noqa: RUF001
        ({"value": 5, "unsure": "yes"}, 400),
        ({"value": 5, "step": "x"}, 400),
        ({"value": 5, "step": "9" * 30}, 400),
        ({"value": 5, "step": 2}, 409),
        ({"value": 5, "proof": "é"}, 403),
        ({"value": "5" * 100_000}, 413),
    ],
)
def test_a_malformed_answer_is_refused(start, database, fields, status):
    reply = Participant(start()).begin().post(**fields)
    assert (reply.status_code, "Nothing was saved" in reply.text) == (status, True)
    assert answered(database).trials.empty


def test_other_malformed_requests_are_refused(start, database):
    person = Participant(start())
    assert person.post(step=0).status_code == 403
    assert person.post("/consent").status_code == 400
    assert person.client.post("/answer", json={}).status_code == 415
    assert person.client.get("/answer").status_code == 405
    person.begin().rate_all()
    assert person.post(**person.choices() | {"q-gender": 99}).status_code == 400
    assert answered(database).profile.empty


def test_withdrawing_erases_one_person_from_the_files(start, database):
    app = start()
    Participant(app).begin().submit(value=3)
    person = Participant(app).begin()
    stale = twin(app, person)
    person.finish()

    def traces():
        return sum(file.read_bytes().count(b"18 to 24") for file in database.parent.iterdir())

    assert traces() > 1
    assert "erased" in person.withdraw().page
    # The one that is left is the questionnaire's own option.
    assert traces() == 1
    assert stale.post(value=1).status_code == 403
    responses = answered(database)
    assert sorted(responses.people["state"]) == ["started", "withdrawn"]
    assert (responses.trials["value"].tolist(), len(responses.profile)) == ([3], 0)


def test_the_main_file_alone_holds_those_who_finished(start, database, tmp_path):
    Participant(start()).begin().finish()
    (tmp_path / "copy").write_bytes(database.read_bytes())
    assert sqlite3.connect(tmp_path / "copy").execute("SELECT * FROM answers").fetchall()[3]
