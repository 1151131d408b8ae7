"""A Qualtrics export gives the study that its responses alone would give."""

from pathlib import Path

import pandas as pd
import pytest

from harmspectrum import InputError
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.study import import_study
from harmspectrum.ratings.platforms.qualtrics.rows import read_rows
from harmspectrum.tables.notes import Notes

CASES = Path(__file__).parent / "cases"
NAMES, ENGLISH, IMPORT_IDS, *RESPONSES = (CASES / "qualtrics_wide.csv").read_text().splitlines()
GERMAN = "Antwort-ID,Haustiere?," + ",".join(f"Frage {number}?" for number in range(6))
JAPANESE = "回答ID,ペット," + ",".join(f"質問{number}" for number in range(6))


@pytest.fixture
def load(tmp_path):
    def load(*lines, encoding="utf-8", **changes):
        path = tmp_path / "export.csv"
        path.write_text("\n".join(lines), encoding=encoding)
        options = {"rater": "ResponseId", "rating": "Q*", "scale": (1, 5), **changes}
        study, notes = import_study(Options(**options), path)
        return study.ratings, " ".join(notes["note"])

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "extra",
    [[ENGLISH, IMPORT_IDS], [JAPANESE, IMPORT_IDS], [ENGLISH], [GERMAN], [JAPANESE], [IMPORT_IDS]],
    ids=range(6),
)
def test_extra_header_rows_are_skipped_with_a_note(load, extra, encoding):
    ratings, notes = load(NAMES, *extra, *RESPONSES, encoding=encoding)
    clean, clean_notes = load(NAMES, *RESPONSES)
    pd.testing.assert_frame_equal(ratings, clean)
    assert len(ratings) == 240
    assert ("Qualtrics export: row 2 and row 3." if extra[1:] else "export: row 2.") in notes
    assert "Qualtrics" not in clean_notes


def test_two_header_rows_are_known_without_the_response_ids(load):
    lines = ["StartDate,who,Q1", "Startdatum,who,Wie schlimm?", "2026-03-01,a,1", "2026-03-02,b,5"]
    assert load(*lines, rater="who")[0]["rating"].tolist() == [0, 1]


def test_the_oldest_layout_keeps_the_name_that_was_asked_for(load):
    lines = ["V1,V7,Q1", "ResponseID,Status,How bad?", "R_a,0,5", "R_b,1,1"]
    assert load(*lines, rater="V1")[0][["rater_id", "rating"]].to_numpy().tolist() == [["R_a", 1]]


def test_a_response_with_an_odd_id_is_no_header(load):
    assert len(load(NAMES, RESPONSES[0].replace("R_0", "pilot"), *RESPONSES[1:])[0]) == 240
    lines = ["ResponseId,Q1", "pilot,Yes", "R_a,Yes", "R_b,No"]
    assert len(load(*lines, scale=None, labels={"No": 0, "Yes": 1})[0]) == 3


@pytest.mark.parametrize(
    "lines",
    [[RESPONSES[0], IMPORT_IDS, RESPONSES[1]], [*RESPONSES[:3], ENGLISH, IMPORT_IDS]],
    ids=["second", "last"],
)
def test_a_header_row_among_the_responses_is_named(load, lines):
    with pytest.raises(InputError, match="is a Qualtrics header among the responses"):
        load(NAMES, *lines)


def test_previews_and_spam_are_no_raters(load):
    ratings, notes = load(
        "Status,ResponseId,DistributionChannel,Q1",
        "Antworttyp,Antwort-ID,Kanal,Wie schlimm?",
        "IP-Adresse,R_a,anonymous,5",
        "Umfragevorschau,R_b,preview,1",
        "Spam,R_c,anonymous,1",
    )
    assert ratings["rater_id"].tolist() == ["R_a"]
    assert "Previews and tests left out: 1. Rows left out as spam: 1." in notes
    with pytest.raises(InputError, match="only previews and spam"):
        load("Status,ResponseId,Q1", "1,R_a,5")


@pytest.mark.parametrize("status", ["Adresse IP", "IP-Adresse", "IPアドレス", "Dirección IP"])
def test_only_a_status_that_may_be_no_response_is_pointed_out(load, status):
    lines = ["Status,ResponseId,Q1", f"{status},R_a,5", f"{status},R_b,4"]
    assert "Status" not in load(*lines)[1]
    assert "count as responses: 1 'Aperçu'. If" in load(*lines, "Aperçu,R_c,1")[1]


def test_timings_and_fraud_scores_are_no_items(load):
    lines = ["ResponseId,Q1,Q2_Page Submit,Q_RecaptchaScore,B_DO_Q1", "R_a,50,12.5,0.9,3"]
    ratings, notes = load(*lines, scale=(0, 100), position="B_DO_Q*")
    assert ratings[["item_id", "rating", "position"]].to_numpy().tolist() == [["1", 0.5, 3]]
    assert "'Q2_Page Submit', 'Q_RecaptchaScore'" in notes


@pytest.mark.parametrize("headers", [2, 3])
def test_the_survey_reads_a_german_export(tmp_path, headers):
    lines = (CASES / "qualtrics_german.csv").read_text().splitlines()
    (tmp_path / "export.csv").write_text("\n".join([*lines[:headers], *lines[3:]]))
    rows = read_rows(tmp_path / "export.csv", Notes())
    found = rows[["ResponseId", "Finished", "prompt_5bb1c4d6dbab"]].to_numpy().tolist()
    assert found == [["R_1aB2", True, "9070"]]
