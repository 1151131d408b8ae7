"""Which results a run removes when answers are taken back."""

import json
from pathlib import Path

import pandas as pd
import pytest
from survey.participants import Participant

from harmspectrum import catalogue
from harmspectrum.analyses.groups.steps import ANALYSIS as GROUPS
from harmspectrum.config.root import parse_config
from harmspectrum.home import RESULTS
from harmspectrum.pipeline.job import write_table
from harmspectrum.pipeline.manifest import write_manifest
from harmspectrum.pipeline.paths import REPORT, files
from harmspectrum.pipeline.withdrawals import remove_withdrawn
from harmspectrum.ratings.screening import measures
from harmspectrum.ratings.survey.snapshot import snapshot
from harmspectrum.tables import parquet

QUALITY = catalogue.table_path(RESULTS / "mine-people", "quality")
DERIVED = {
    str(REPORT),
    *files("mine-people", catalogue.TABLES, catalogue.STEPS.values()),
    *files("other", steps=GROUPS.steps),
}
UNRELATED = {*files("other", ["ratings"]), "results/mine-people/notes.txt"}


@pytest.fixture
def person(start, database, tmp_path, monkeypatch):
    """The only participant of a survey that has been analysed in every way."""
    monkeypatch.chdir(tmp_path)
    person = Participant(start()).begin().finish()
    for path in map(Path, DERIVED | UNRELATED):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    quality = measures(snapshot(database)[0]).reset_index().assign(included=True)
    write_table(quality, QUALITY, "quality", {})
    return person


def check(answers, enabled=True, **survey):
    studies = {
        "mine": {"source": "build", "enabled": enabled, "survey": {"answers": answers, **survey}},
        "other": {"source": "build", "enabled": enabled, "pluralism": {"people": "mine-people"}},
    }
    return " ".join(remove_withdrawn(parse_config({"studies": studies})))


def left():
    return {path for path in DERIVED | UNRELATED if Path(path).exists()}


@pytest.mark.parametrize("enabled", [True, False])
def test_a_withdrawal_removes_all_that_was_made_from_the_answers(person, database, enabled):
    write_manifest(RESULTS)
    person.withdraw()
    assert "were removed" in check(database, enabled)
    assert left() == UNRELATED
    manifest = json.loads((RESULTS / "manifest.json").read_text())
    assert list(manifest["files"]) == ["other/ratings.parquet"]
    assert check(database) == ""


@pytest.mark.parametrize("edit", ["DELETE FROM answers", "UPDATE people SET state = 'withdrawn'"])
def test_a_researcher_can_withdraw_somebody(person, database, edit):
    with person.client.application.survey.database.transaction(write=True) as connection:
        connection.execute(edit)
    check(database)
    assert left() == UNRELATED


def test_new_answers_remove_nothing(person, start, database):
    app = start()
    Participant(app).begin().finish()
    Participant(app).begin().finish().withdraw()
    assert check(database) == ""
    assert left() == DERIVED | UNRELATED


def test_what_a_failed_run_left_behind_is_removed(person, database):
    QUALITY.unlink()
    check(database)
    assert left() == UNRELATED


@pytest.mark.parametrize("platform", ["harmspectrum", "qualtrics"])
def test_results_that_may_be_the_last_copy_are_kept_with_a_warning(person, platform):
    assert "moved.file is missing" in check("moved.file", platform=platform)
    assert left() == DERIVED | UNRELATED


@pytest.mark.parametrize("changed", ["export", "demographics"])
def test_any_change_in_a_platforms_file_may_be_a_withdrawal(person, changed):
    for name in ("export", "demographics"):
        Path(name).write_text(name)
    inputs = {name: parquet.checksum(Path(name)) for name in ("export", "demographics")}
    write_table(pd.read_parquet(QUALITY), QUALITY, "quality", {"inputs": inputs})
    survey = {"platform": "qualtrics", "prolific": {"demographics": "demographics"}}
    assert check("export", **survey) == ""
    Path(changed).write_text("CONSENT_REVOKED")
    check("export", **survey)
    assert left() == UNRELATED
