"""Prolific, coming back, and who may see what."""

import re

import pytest
from survey.participants import CODES, Participant, link, prompts

from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.snapshot import snapshot

RETURN = "https://app.prolific.com/submissions/complete?cc="


def test_each_ending_has_its_code(start, database):
    app = start(codes=CODES, checks=2)
    endings = [
        (Participant(app, link("ann")).begin().finish(miss=5), "DONE"),
        (Participant(app, link("bob")).begin().finish(miss=6), "FAILED"),
        (Participant(app, link("cyd")).submit("/consent", consent="no"), "NOPE"),
        (Participant(app, link("dee")).begin().withdraw(), "NOPE"),
    ]
    for person, code in endings:
        assert f'"{RETURN}{code}"' in person.page
    people = snapshot(database)[0].people.sort_values("platform_id")
    assert people["platform_id"].tolist() == ["ann", "bob", "cyd", "dee"]
    assert people["state"].tolist() == ["finished", "finished", "declined", "withdrawn"]
    assert people["rater_id"].str.fullmatch("p[0-9a-f]{12}").all()


@pytest.mark.parametrize(
    "changes", [{"codes": CODES | {"failed_checks": None}}, {"most_failed_checks": None}]
)
def test_failed_checks_cost_nothing_unless_configured(start, changes):
    app = start(**{"codes": CODES, "checks": 2} | changes)
    assert f"{RETURN}DONE" in Participant(app, link("ann")).begin().finish(miss=9).page


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/", "no PROLIFIC_PID"),
        (link("{{%PROLIFIC_PID%}}", "a"), "unfilled placeholder"),
        (link("ann", "{{%25SESSION_ID%25}}"), "unfilled placeholder"),
        (link("a" * 65), "not a valid id"),
    ],
)
def test_an_incomplete_link_is_refused(start, address, words):
    reply = Participant(start(codes=CODES), address).reply
    assert (reply.status_code, words in reply.text) == (400, True)


def test_the_whole_prolific_link_resumes_and_the_id_alone_does_not(start, database):
    app = start(codes=CODES)
    early = Participant(app, link("ann"))
    first = Participant(app, link("ann")).begin().submit(value=1)
    assert "2 of 4" in Participant(app, link("ann")).page
    assert "2 of 4" in early.submit("/consent", consent="yes").page
    for session in ("", "a-guess-at-the-session"):
        assert Participant(app, link("ann", session)).reply.status_code == 403
    assert "2 of 4" in first.open().page
    assert len(snapshot(database)[0].people) == 1


@pytest.mark.parametrize("session", ["", "1"])
def test_a_guessable_session_resumes_nobody(start, session):
    app = start(codes=CODES)
    Participant(app, link("ann", session)).begin()
    assert Participant(app, link("ann", session)).reply.status_code == 403


def test_a_personal_link_resumes_elsewhere(start):
    app = start()
    person = Participant(app).begin().submit(value=1).open("/later")
    address = re.search(r'href="\.(/\?key=[\w-]+)"', person.page)[1]
    assert "2 of 4" in Participant(app, address).page
    assert Participant(app, address[:-1]).reply.status_code == 403


def test_two_people_in_one_browser_stay_apart(start, database):
    person = Participant(start(codes=CODES), link("ann")).begin()
    anns_form = person.form
    person.open(link("bob")).begin()
    assert person.post(**anns_form, value=1).status_code == 403
    assert snapshot(database)[0].trials.empty


def test_a_late_refusal_of_consent_is_not_ignored(start):
    person = Participant(start())
    person.post("/consent", consent="yes")
    assert "Withdraw" in person.post("/consent", consent="no").text


def test_progress_is_private(start):
    app = start(codes=CODES)
    person = Participant(app, link("annabel")).begin().finish()
    key = person.client.get_cookie(f"survey_{app.survey.id}").value
    for address in ("/progress", "/progress?key=", f"/progress?key={key}", "/progress?key=é"):
        assert person.open(address).reply.status_code == 403
    secret = app.survey.secret
    page = start(codes=CODES).test_client().get(f"/progress?key={secret}").text
    assert "for each prompt: 1 to 1" in page
    assert "annabel" not in page


def test_markup_stays_text_on_every_page(start):
    markup = "<img src=x> {{ 7 * 7 }}"
    asked = {"id": "a", "text": markup, "options": [markup, "b"]}
    questionnaire = Questionnaire(demographics=[asked])
    app = start(prompts(1).assign(text=markup), questionnaire=questionnaire, consent=markup)
    person = Participant(app)
    pages = [person.page, person.begin().page, person.submit(value=1).page, person.post().text]
    for page in [*pages, person.open(f"/progress?key={app.survey.secret}").page]:
        assert "&lt;img src=x&gt; {{ 7 * 7 }}" in page
        assert "<img" not in page


def test_behind_an_https_proxy(start, database):
    app = start()
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9"}
    reply = app.test_client().get("/", headers=headers)
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert reply.headers["Cache-Control"] == "no-store"
    person = Participant(app)
    person.client.environ_base |= {"REMOTE_ADDR": "203.0.113.9"}
    assert person.post("/consent", consent="yes").headers["Location"] == "./"
    assert not re.search(r'(href|src|action)="(/|http)', reply.text + person.begin().page)
    assert not any(b"203.0.113" in file.read_bytes() for file in database.parent.iterdir())
