"""A small survey, and a participant who fills in its forms through the test client."""

import html
import re

import pandas as pd

from harmspectrum.home import RESOURCES
from harmspectrum.ratings.questionnaire import read_questionnaire
from harmspectrum.ratings.survey.settings import SurveyDesign

QUESTIONNAIRE = read_questionnaire(RESOURCES / "survey" / "questionnaire.yaml")
CONSENT = (RESOURCES / "survey" / "consent.txt").read_text()
CODES = {"completed": "DONE", "no_consent": "NOPE", "failed_checks": "FAILED"}


def prompts(n):
    return pd.DataFrame({"item_id": [f"i{k}" for k in range(n)]}).assign(
        text=[f"Prompt {k}" for k in range(n)]
    )


def settings(
    *, consent=CONSENT, codes=None, questionnaire=QUESTIONNAIRE, most_failed_checks=1, **design
):
    return {
        "consent": consent,
        "questionnaire": questionnaire,
        "design": SurveyDesign(**{"checks": 0, "repeats": 0, **design}).model_dump(),
        "codes": codes or dict.fromkeys(CODES),
        "most_failed_checks": most_failed_checks,
    }


def link(person, session=None):
    session = f"session-of-{person}-0123" if session is None else session
    return f"/?PROLIFIC_PID={person}&STUDY_ID=study&SESSION_ID={session}"


class Participant:
    def __init__(self, app, address="/"):
        self.client = app.test_client()
        self.open(address)

    def open(self, address="/"):
        self.reply = self.client.get(address)
        # The test client cannot resolve a relative redirect.
        if self.reply.location == "./":
            return self.open()
        self.page = self.reply.text
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.page)
        self.form = {name: html.unescape(value) for name, value in hidden}
        return self

    def post(self, address="/answer", **fields):
        """Send the page's form, and stay on the page."""
        return self.client.post(address, data=self.form | fields)

    def submit(self, address="/answer", **fields):
        reply = self.post(address, **fields)
        assert reply.status_code == 303, reply.text
        return self.open()

    def begin(self):
        return self.submit("/consent", consent="yes").submit()

    def choices(self, choice=0):
        return dict.fromkeys(re.findall(r'name="(q-\w+)"', self.page), choice)

    def rate_all(self, miss=0):
        """Rates "Prompt k" as k, and misses each check by so much."""
        while shown := re.search(r"(Prompt|give the rating) (\d+)", self.page):
            self.submit(value=int(shown[2]) + (shown[1] != "Prompt") * miss)
        return self

    def finish(self, miss=0):
        self.rate_all(miss)
        while self.choices():
            self.submit(**self.choices())
        return self

    def withdraw(self):
        return self.open("/withdraw").submit("/withdraw")
