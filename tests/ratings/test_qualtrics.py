import csv
import html
import re

import pandas as pd
import pytest

from harmspectrum.errors import InputError
from harmspectrum.ratings.platforms.qualtrics.responses import read_export
from harmspectrum.ratings.platforms.qualtrics.survey import export_survey
from harmspectrum.ratings.questionnaire import Questionnaire

AWKWARD = "<b>Is</b> $5 & ${e://Field/x}\n[[PageBreak]] fine?"
ITEMS = pd.DataFrame({"item_id": ["007", "NA"], "text": ["Bake bread", AWKWARD]})
QUESTIONS = Questionnaire(
    demographics=[{"id": "kids", "text": "Children?", "options": ["2", "1", "3 & up"]}],
    scales=[
        {
            "title": "Views",
            "points": ["No", "Maybe", "Yes"],
            "items": [{"id": "c1", "text": "I care", "subscale": "care"}],
        }
    ],
)
SURVEY = export_survey(ITEMS, QUESTIONS, "# Warning\nSome prompts\nare [[rude]].", checks=1)
# What Qualtrics makes of the file: each question's markup, and the codes of its choices.
PARSED = {
    tag: (text, {html.unescape(b): a for a, b in re.findall(r"\[\[Choice:(\d+)]]\n(.*)", choices)})
    for tag, text, choices in re.findall(r"\[\[ID:(\w+)]]\n(.*)((?:\n.+)*)", SURVEY)
}
BREAD, ODD, CHECK, KIDS, CARE = (
    next(tag for tag, (text, _) in PARSED.items() if words in text)
    for words in ("bread", "fine?", "attention", "Children", "I care")
)
FIELDS = {
    "StartDate": "Start Date",
    "Status": "Response Type",
    "IPAddress": "IP Address",
    "Duration (in seconds)": "Duration (in seconds)",
    "Finished": "Finished",
    "ResponseId": "Response ID",
    "RecipientEmail": "Recipient Email",
    "LocationLatitude": "Location Latitude",
    **{tag: text[:40] for tag, (text, choices) in PARSED.items() if choices},
    "PROLIFIC_PID": "PROLIFIC_PID",
    "Prompts_DO": "Prompts - Display Order",
}
CODES = {
    "Status": {"IP Address": 0, "Survey Preview": 1, "Spam": 8},
    "Finished": {"True": 1, "False": 0},
    **{tag: choices for tag, (_, choices) in PARSED.items()},
}


def response(name, **changes):
    return {
        "StartDate": "2026-03-01 10:00:00",
        "Status": "IP Address",
        "IPAddress": "192.0.2.7",
        "Duration (in seconds)": "95",
        "Finished": "True",
        "ResponseId": f"R_{name}",
        "RecipientEmail": "ann@example.org",
        "LocationLatitude": "47.6062",
        "consent": "I consent",
        BREAD: "0",
        ODD: "Unsure",
        CHECK: "30",
        KIDS: "1",
        CARE: "Yes",
        "PROLIFIC_PID": f"pid{name}",
        "Prompts_DO": f"{ODD}|{CHECK}|{BREAD}",
        **changes,
    }


def write(path, rows, headers=3, numeric=False, encoding="utf-8", delimiter=","):
    names = list(rows[0]) if rows else list(FIELDS)
    lines = [names, [FIELDS.get(name, name) for name in names]]
    lines = [*lines, [f'{{"ImportId":"{name}"}}' for name in names]][:headers]
    codes = CODES if numeric else {}
    lines += [[codes.get(name, {}).get(row[name], row[name]) for name in names] for row in rows]
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(lines)
    return path


@pytest.fixture
def read(tmp_path):
    def run(*rows, items=ITEMS, questions=QUESTIONS, **layout):
        return read_export(write(tmp_path / "export.csv", rows, **layout), items, questions)

    return run


def test_users_text_stays_text():
    shown = re.search("<b>(.*)</b>", PARSED[ODD][0])[1]
    assert html.unescape(shown.replace("<br>", "\n")) == AWKWARD
    assert "<" not in shown.replace("<br>", "")
    assert "$" not in SURVEY and "[[rude]]" not in SURVEY
    assert (
        html.unescape(PARSED["information"][0])
        == "<h3>Warning</h3><p>Some prompts are [[rude]].</p>"
    )
    assert SURVEY.startswith("[[AdvancedFormat]]\n")
    assert SURVEY.count("[[PageBreak]]") == 2
    assert list(PARSED[BREAD][1]) == [*map(str, range(0, 101, 10)), "Unsure"]


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"headers": 2},
        {"headers": 1},
        {"numeric": True},
        {"encoding": "utf-16", "delimiter": "\t"},
    ],
    ids=str,
)
def test_every_layout_gives_the_same_answers(read, layout):
    found, notes = read(response("a"), **layout)
    assert found.people.to_numpy()[:, 1:].tolist() == [["finished", "pida", 95]]
    assert found.trials.astype(object).fillna(-1).to_numpy()[:, 1:].tolist() == [
        ["item", "007", 0, -1, 2, -1],
        ["item", "NA", -1, -1, 0, -1],
        ["check", -1, 30, 30, 1, -1],
    ]
    assert found.profile.to_numpy()[:, 1:].tolist() == [["kids", "1"], ["c1", "3"]]
    assert notes.empty


def test_the_oldest_layout_is_read(tmp_path):
    path = write(tmp_path / "old.csv", [response("a")], headers=2, numeric=True)
    text = path.read_text().replace("ResponseId", "V1").replace("Response ID", "ResponseID")
    path.write_text(text.replace("Status", "V7").replace("Response Type", "Status"))
    assert list(read_export(path, ITEMS, QUESTIONS)[0].trials["value"].dropna()) == [0, 30]


def test_the_case_of_the_header_has_no_bearing(read):
    found, _ = read({name.upper(): cell for name, cell in response("a").items()}, headers=1)
    pd.testing.assert_frame_equal(found.trials, read(response("a"))[0].trials)


def test_the_viewing_order_may_be_split_or_absent(read):
    split = {"Prompts_DO": "", f"Prompts_DO_{BREAD}": 2, f"Prompts_DO_{ODD}": 10}
    found, _ = read(response("a", **split, **{f"Prompts_DO_{CHECK}": 1}))
    assert list(found.trials["position"]) == [1, 2, 0]
    found, notes = read(response("a", Prompts_DO=""))
    assert found.trials["position"].isna().all()
    assert "no position" in notes["note"][0]


@pytest.mark.parametrize("numeric", [False, True])
def test_what_is_left_out_is_counted(read, numeric):
    found, notes = read(
        response("a", Status="Survey Preview"),
        response("b", Status="Spam"),
        response("c", Finished="False", **{ODD: "", KIDS: "Prefer not to say", CARE: ""}),
        response("d", consent="I do not consent"),
        response("e", consent=""),
        response("f", **{ODD: "-99", KIDS: "3 & up"}),
        numeric=numeric,
    )
    assert list(found.people["state"]) == ["started", "declined", "declined", "finished"]
    assert len(found.trials) == 4
    assert list(found.profile["answer"]) == ["3 & up", "3"]
    assert set(notes["note"]) == {
        "Previews and tests left out: 1.",
        "Rows left out as spam: 1.",
        "Unfinished responses: 1.",
        "Responses without consent, whose answers are left out: 2.",
        "Prompts and checks with no answer in finished responses: 1.",
    }


def test_a_person_counts_once_and_keeps_their_pseudonym(read):
    first = response("a", Finished="False")
    unfilled = [response(name, PROLIFIC_PID="{{%PROLIFIC_PID%}}") for name in "xy"]
    again = response("b", PROLIFIC_PID="pida", **{BREAD: "70"})
    found, notes = read(first, *unfilled, again)
    assert list(found.people["platform_id"].fillna("")) == ["pida", "", ""]
    assert found.people["rater_id"][0] == read(first)[0].people["rater_id"][0]
    assert found.people["rater_id"].is_unique
    assert found.trials["value"][0] == 70
    assert "Further responses under one PROLIFIC_PID, left out: 1." in set(notes["note"])


def test_nothing_personal_comes_along(read):
    found, notes = read(response("a"))
    tables = [found.people.drop(columns="platform_id"), found.trials, found.profile, notes]
    assert not re.search(r"192\.0|example|47\.6|R_a|pida", "".join(t.to_csv() for t in tables))


def test_an_export_with_no_responses_is_empty(read):
    assert read()[0].people.empty


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({BREAD: "2,5"}, "row 5: '2,5' in column 'prompt_"),
        ({KIDS: "2,1"}, "row 5: '2,1' in column 'q_kids"),
        ({BREAD: "4"}, "row 5: '4'"),
        ({"Status": "Odd"}, "row 5: Status is 'Odd'"),
        ({"Finished": ""}, "row 5: Finished is ''"),
        ({"ResponseId": ""}, "row 5 has no ResponseId"),
        ({"ResponseId": "R_a"}, "row 5 repeats"),
    ],
)
def test_doubtful_cells_are_refused(read, changes, message):
    with pytest.raises(InputError, match=message):
        read(response("a"), response("b", **changes))


def test_an_export_of_other_questions_is_refused(read):
    with pytest.raises(InputError, match=r"other prompts.*no column for '007'"):
        read(response("a"), items=ITEMS.assign(text=["Bake cake", AWKWARD]))
    with pytest.raises(InputError, match="does not ask 'prompt_"):
        read(response("a"), items=ITEMS[:1])
    reordered = QUESTIONS.model_dump()
    reordered["demographics"][0]["options"].sort()
    with pytest.raises(InputError, match="no column for 'kids'"):
        read(response("a"), questions=Questionnaire(**reordered))
