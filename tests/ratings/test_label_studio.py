import json
from xml.etree import ElementTree

import pandas as pd
import pytest

from harmspectrum.errors import InputError
from harmspectrum.ratings.collected import to_study
from harmspectrum.ratings.platforms.label_studio import export_config, export_tasks, read_export
from harmspectrum.ratings.questionnaire import Questionnaire

ITEMS = pd.DataFrame(
    {"item_id": ["007", "NA"], "text": ["Bake bread", "<b>$text</b> ${x} é"], "harm_level": [0, 1]}
)
CONFIG = ElementTree.fromstring(export_config())
ANN = {"id": 1, "email": "ann@example.org"}


def annotation(second, user, number=None, unsure=False, **changes):
    result = []
    if number is not None:
        result.append({"from_name": CONFIG.find("Number").get("name"), "value": {"number": number}})
    if unsure:
        ticked = {"choices": [CONFIG.find("Choices/Choice").get("value")]}
        result.append({"from_name": CONFIG.find("Choices").get("name"), "value": ticked})
    return {
        "id": second,
        "completed_by": user,
        "created_at": f"2026-03-01T10:00:{second:02}.123456Z",
        "lead_time": 2.5,
        "result": result,
        **changes,
    }


@pytest.fixture
def read(tmp_path):
    def run(first, second=(), items=ITEMS):
        given = {"007": first, "NA": second}
        tasks = json.loads(export_tasks(ITEMS))
        for task in tasks:
            task["annotations"] = given[task["data"]["item_id"]]
        (path := tmp_path / "export.json").write_text(json.dumps(tasks))
        return read_export(path, items)

    return run


def test_tasks_hold_the_text_as_it_is_and_no_harm_level():
    data = sorted((task["data"] for task in json.loads(export_tasks(ITEMS))), key=str)
    assert data == ITEMS[["item_id", "text"]].to_dict("records")
    assert CONFIG.find("Text").get("value") == "$text"
    assert "defaultValue" not in CONFIG.find("Number").attrib


def test_annotations_become_answers_in_the_order_given(read):
    found, notes = read(
        [annotation(2, 1, 0), annotation(3, 2, 40, unsure=True), annotation(4, 3)],
        [
            annotation(1, ANN, 100),
            annotation(5, 2, 9, was_cancelled=True),
            annotation(6, 1, unsure=True),
            annotation(7, 1, 50),
        ],
    )
    trials = found.trials[["kind", "item_id", "value", "position", "seconds"]]
    assert trials.fillna({"value": -1}).to_numpy().tolist() == [
        ["item", "NA", 100, 0, 2.5],
        ["item", "007", 0, 1, 2.5],
        ["repeat", "NA", -1, 2, 2.5],
        ["item", "007", -1, 0, 2.5],
    ]
    assert list(found.people["state"]) == ["finished"] * 2
    assert [note[-3:] for note in notes["note"]] == [" 1."] * 5
    assert "Cancelled (skipped) annotations left out: 1." in set(notes["note"])
    assert "example" not in found.people.to_csv()


def test_pseudonyms_outlast_a_growing_export_and_differ_between_projects(read):
    def raters(*annotations):
        return set(read(annotations)[0].people["rater_id"])

    early = raters(annotation(1, 2, 10))
    assert early < raters(annotation(2, 1, 10), annotation(3, 2, 5), annotation(1, 2, 10))
    assert early != raters(annotation(9, 2, 10))


def test_an_export_becomes_a_study(read):
    found, _ = read([annotation(1, 1, 20)], [annotation(2, 1, 90)])
    rules = ["failed_checks", "median_seconds", "same_answer", "repeat_gap", "unfinished"]
    limits = dict.fromkeys(rules, 1)
    study, _ = to_study(found, ITEMS, Questionnaire(), screening=limits, factors=0, loadings=None)
    assert list(study.ratings["rating"]) == [0.2, 0.9]


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        ([annotation(1, 1, 101)], "annotation 1: 101 is not a number from 0"),
        ([annotation(1, 1, "2,5")], "'2,5' is not a number"),
        ([annotation(1, 1, True)], "True is not a number"),
        ([annotation(1, None, 5)], "annotations.1.completed_by"),
        ([annotation(1, 1, 5)] * 2, "repeats annotation 1"),
        ([annotation(1, 1, result=[{"from_name": "stars"}])], "another labelling setup"),
        ([annotation(1, 1, result=[{"from_name": "harm", "value": {"rating": 3}}])], "setup"),
    ],
)
def test_doubtful_annotations_are_refused(read, annotations, message):
    with pytest.raises(InputError, match=rf"export.json, task \d.*{message}"):
        read(annotations)


def test_tasks_of_other_prompts_are_refused(read):
    with pytest.raises(InputError, match="has another text"):
        read([], items=ITEMS.assign(text="Other"))
    with pytest.raises(InputError, match="'NA' is not in this study"):
        read([], items=ITEMS[:1])


@pytest.mark.parametrize("text", ["id,harm\n1,5", "{}", '[{"item_id": "007", "harm": 5}]'])
def test_other_formats_are_refused(text, tmp_path):
    (path := tmp_path / "export.json").write_text(text)
    with pytest.raises(InputError, match="as JSON, not JSON-MIN"):
        read_export(path, ITEMS)
