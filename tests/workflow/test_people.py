"""From `harmspectrum serve`, or another platform's export, to the report."""

import html
import json
import os
import random
import re
import subprocess
import sys

import pytest
import requests
from survey.participants import Participant, prompts, settings

from harmspectrum import catalogue
from harmspectrum.ratings.survey.app import create_app
from harmspectrum.ratings.survey.survey import open_survey
from harmspectrum.tables import parquet


@pytest.fixture(scope="module")
def project(finished):
    """A small built study whose survey has no answers yet."""
    finished.config["studies"]["pluriharms"] = {"enabled": False}
    finished.config["studies"]["workplace"]["survey"] = {"screening": {"median_seconds": None}}
    finished.run("export")
    return finished


@pytest.fixture
def address(project):
    command = [sys.executable, "-m", "harmspectrum", "serve", "workplace", "--port", "0"]
    with subprocess.Popen(
        [*command, "--configfile", "test.yaml"],
        cwd=project.folder,
        env={**os.environ, "PYTHONPATH": str(project.folder / "src")},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def table(project, name, study="workplace-people"):
    return parquet.read(catalogue.table_path(project.results / study, name))


def take_part(address, levels, seed, attentive=True):
    """Rates each prompt near its level."""
    browser, chance = requests.Session(), random.Random(seed)

    def send(route, page, **fields):
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
        reply = browser.post(address + route, data=hidden | fields, timeout=60)
        reply.raise_for_status()
        return html.unescape(reply.text)

    page = send("consent", browser.get(address, timeout=60).text, consent="yes")
    while 'action="answer"' in page:
        fields = {name: chance.randrange(2) for name in set(re.findall(r'name="(q-\w+)"', page))}
        if check := re.search(r"give the rating (\d+)", page):
            fields["value"] = int(check[1]) if attentive else (int(check[1]) + 50) % 100
        elif shown := [level for text, level in levels.items() if text in page]:
            fields["value"] = round(80 * shown[0]) + chance.randrange(20)
        page = send("answer", page, **fields)


def test_with_no_answers_it_says_how_to_collect_them(project):
    assert "harmspectrum serve workplace" in project.run("collect", fails=True)
    assert "read_answers" not in project.pending()


def test_answers_become_a_study_and_new_ones_rerun_it(project, address):
    levels = dict(table(project, "curated", "workplace")[["text", "harm_level"]].to_numpy())
    take_part(address, levels, seed=0, attentive=False)
    output = project.run("results/workplace-people/analysis/robustness.parquet")
    assert "excluded every rater (1 of 1)" in output.splitlines()[-1]
    assert "1 failed more than 1 of the attention checks" in output.splitlines()[-1]
    assert table(project, "ratings").empty
    for seed in range(1, 5):
        take_part(address, levels, seed)
    project.run()

    assert table(project, "exclusions")["rule"].tolist() == ["failed_checks"]
    assert table(project, "raters")["kind"].tolist() == ["human"] * 4
    assert (len(table(project, "ratings")), len(table(project, "raw_ratings"))) == (4 * 25, 5 * 25)
    agreement = table(project, "agreement").set_index("metric")["value"]
    assert agreement[["spearman_level", "test_retest"]].min() > 0.85
    assert (
        "People who passed the screening: 4 of 5." in (project.results / "report.html").read_text()
    )
    assert project.pending() == set()

    take_part(address, levels, seed=5)
    assert {"read_answers", "report"} <= project.pending()
    assert "simulate_panel" not in project.pending()


def test_a_scoring_key_can_be_corrected_but_not_a_question(project):
    project.run("collect")
    before = table(project, "subscales")["score"]
    text = (project.folder / "resources" / "survey" / "questionnaire.yaml").read_text()
    survey = project.config["studies"]["workplace"]["survey"]
    survey["questionnaire"] = "mine.yaml"
    (project.folder / "mine.yaml").write_text(text.replace("reverse: true", "reverse: false"))
    project.run("collect")
    # Everyone chose one of the two lowest points, which only reversal can raise.
    assert table(project, "subscales")["score"].max() <= 2 < before.max()
    (project.folder / "mine.yaml").write_text("{}")
    assert "does not hold the questions" in project.run("collect", fails=True)
    del survey["questionnaire"]


def test_a_label_studio_export_comes_back_as_ratings(project):
    tasks = json.loads((project.results / "workplace/export/label_studio_tasks.json").read_text())
    config = (project.results / "workplace/export/label_studio_config.xml").read_text()
    name = re.search(r'<Number[^>]* name="(\w+)"', config)[1]
    for number, task in enumerate(tasks):
        result = [{"from_name": name, "value": {"number": number}}]
        when = f"2026-03-01T10:00:{number:02}Z"
        task["annotations"] = [
            {"id": number, "completed_by": 7, "created_at": when, "result": result}
        ]
    (project.folder / "export.json").write_text(json.dumps(tasks))
    project.config["studies"]["workplace"]["survey"] |= {
        "platform": "label_studio",
        "answers": "export.json",
    }
    project.run("collect")
    given = {task["data"]["item_id"]: number / 100 for number, task in enumerate(tasks)}
    assert table(project, "ratings").set_index("item_id")["rating"].to_dict() == given


def test_the_only_participants_withdrawal_reaches_the_results(checkout):
    project = checkout(studies={"pluriharms": {"enabled": False}})
    survey = open_survey(project.folder / "surveys/starter.sqlite", prompts(4), **settings())
    person = Participant(create_app(survey, random.Random(0))).begin().finish()
    target = "results/starter-people/ratings.parquet"
    project.run(target)
    assert len(table(project, "ratings", "starter-people")) == 4
    # This stands for what an earlier run made, and the next one does not ask for.
    (report := project.results / "report.html").touch()

    person.withdraw()
    survey.database.close()
    assert "1 withdrew" in project.run(target).splitlines()[-1]
    assert table(project, "raw_ratings", "starter-people").empty
    assert not report.exists()
    recorded = json.loads((project.results / "manifest.json").read_text())["files"]
    assert recorded["starter-people/ratings.parquet"]["rows"] == 0
