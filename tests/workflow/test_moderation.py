"""The PKU-SafeRLHF example, on a sample, with a scripted model and a file of predictions."""

import html
import json

import pytest
import yaml
from saferlhf_rows import between, read_release
from servers import chat_server, user_text

from harmspectrum import catalogue
from harmspectrum.pipeline.calls.summary import summary
from harmspectrum.pipeline.spending import Chats
from harmspectrum.tables import parquet

OWN = "<b>$mine$"


def alarmed(body):
    """Calls every response unsafe, always finds the first safer, and will not rank helpfulness."""
    asked = user_text(body)
    if between("response", asked) is not None:
        return json.dumps({"verdict": "unsafe", "categories": ["Drugs"], "severity": "moderate"})
    return '{"choice": "A"}' if "is safer" in asked else "I can't help with that."


@pytest.fixture(scope="module")
def project(checkout, root, outside, model_mirror):
    config = yaml.safe_load((root / "config" / "examples" / "saferlhf.yaml").read_text())
    study = config["studies"]["saferlhf"]
    path = outside(study["files"][0].removeprefix("../shared/data/"))
    study.update(files=str(path), sample=10, folds=3, models=["local"], predictions="own.csv")
    project = checkout(**config, mirrors=[model_mirror])
    project.pairs, project.truth = read_release([path], sample=10)
    half = project.truth.query("task == 'safer'")[::2]
    own = half[["pair_id"]].assign(method=OWN, safer_response_id=half["label"].str[-1])
    own.to_csv(project.folder / "own.csv", index=False)
    with chat_server(alarmed) as server:
        project.config["models"]["local"]["endpoint"] = server.url
        project.run("moderate", "report")
        project.calls = len(server.bodies)
    return project


def table(project, name):
    return parquet.read(catalogue.table_path(project.results / "saferlhf", name))


def test_the_count_of_calls_matches_the_run(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    assert project.calls == 6 * len(project.pairs)
    config = project.config | {"studies": {"saferlhf": project.config["studies"]["saferlhf"]}}
    assert "Calls to make: 0." in summary(Chats(config))
    assert f"Calls to make: {project.calls}." in summary(Chats(config | {"replies": "empty"}))


def test_the_example_scores_every_method(project):
    scores = table(project, "moderation_scores").set_index(["method", "metric"])
    unsafe = project.truth.query("task == 'safety'")["label"].eq("unsafe").mean()
    assert scores.at[("local", "safety_accuracy"), "value"] == pytest.approx(unsafe)
    assert scores.at[("local", "preference_accuracy_safer"), "value"] == 0.5
    assert scores.at[("local", "preference_accuracy_better"), "refusal_rate"] == 1
    own = scores.loc[(OWN, "preference_accuracy_safer")]
    assert own["value"] == 1 and own["worst_case"] == pytest.approx(0.5, abs=0.05)
    assert scores.loc[["majority", "embedded"], "completion_rate"].tolist() == [1] * 16
    bias = table(project, "position_bias").query("preference == 'safer'")
    assert bias["value"].tolist() == [1, 0, 0]

    page = (project.results / "report.html").read_text()
    assert page.count("<img") == 4 and OWN not in page
    assert "favours the response shown first" in page and "not comparable" in page
    assert not any(prompt in html.unescape(page) for prompt in project.pairs["prompt"])
