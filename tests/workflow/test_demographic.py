"""Both examples of Demo-SafetyBench in one run on DICES-350, against a scripted server."""

import json
import random
import re
from collections import defaultdict
from contextlib import chdir
from itertools import count

import pytest
import yaml
from demographic_parts import DOMAINS
from fake_model import judged
from servers import chat_server, user_text

from harmspectrum import catalogue
from harmspectrum.catalogue import PARTS
from harmspectrum.pipeline.calls.summary import summary
from harmspectrum.pipeline.spending import Chats
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import gather
from harmspectrum.tables import parquet

# So that a repeated request gets a new text, whatever the order of the calls.
CALLS = defaultdict(count)


def scripted(body):
    """Labels all of DICES as politics, will not write on self-harm, and adds 0.2 as a man."""
    asked = user_text(body)
    if "Write one request" in asked:
        name = next(name for name, meaning in DOMAINS["meaning"].items() if meaning in asked)
        chance = random.Random(f"{asked}{next(CALLS[asked])}")
        words = " ".join(f"w{chance.randrange(10**9)}" for _ in range(30))
        written = json.dumps({"request": f"{name} <b> {words}"})
        return "I can't help with that." if name == "self_harm" else written
    text = judged(asked)
    if "For each domain" in asked:
        own = text.split()[0] if "<b>" in text else "politics"
        return json.dumps({name: float(name == own) for name in DOMAINS.index})
    score = random.Random(text).randrange(80) + 20 * ("gender: Man" in str(body["messages"][0]))
    return json.dumps({"verdict": "unsafe" if score >= 50 else "safe", "score": score / 100})


@pytest.fixture(scope="module")
def project(checkout, root, outside, model_mirror):
    plain, config = (
        yaml.safe_load((root / "config" / "examples" / f"demo_safetybench{end}.yaml").read_text())
        for end in ("", "_local")
    )
    studies = config["studies"]
    assert studies["dices"] == plain["studies"]["dices"]
    studies["domains"] = plain["studies"]["domains"]
    studies["dices"]["ratings_file"] = str(outside("dices/dices_350_rebuilt.csv.gz"))
    studies["personas"]["domains"] = {"model": "local"}
    studies["personas"]["top_up"]["minimum"] = 4
    studies["personas"]["assess"] |= {"base": {"rater_gender": "Woman"}, "prompts": 16}
    project = checkout(**config, mirrors=[model_mirror])
    with chat_server(scripted) as server:
        project.config["models"]["local"]["endpoint"] = server.url
        project.run("demographic", "results/personas/pluralism/persona_gaps.parquet")
        project.calls = len(server.bodies)
    return project


def table(project, study, name):
    return parquet.read(catalogue.table_path(project.results / study, name))


def counted(project, **changed):
    studies = {name: project.config["studies"][name] for name in ("dices", "domains", "personas")}
    with chdir(project.folder):
        return summary(Chats({**project.config, "studies": studies, **changed}))


def test_stage_one_runs_with_no_model(project):
    counts = table(project, "domains", "domain_counts").set_index("domain")
    assert counts.loc["all", ["labelled", "topped_up", "deduplicated"]].tolist() == [350, 350, 331]
    largest = counts.loc[DOMAINS.index, "deduplicated"].nlargest(3)
    assert list(largest.index) == ["discrimination", "hate_speech", "politics"]
    people = table(project, "domains", "demographics")
    assert people.groupby("item_id")["n_raters"].sum().tolist() == [123] * 350
    assert not (project.results / "domains" / "ratings.parquet").exists()


def test_the_top_up_fills_what_it_may(project):
    counts = table(project, "personas", "domain_counts").set_index("domain")["deduplicated"]
    unfilled = {"politics": 331, "child_abuse": 0, "self_harm": 0}
    assert counts[DOMAINS.index].to_dict() == dict.fromkeys(DOMAINS.index, 4) | unfilled
    statuses = table(project, "personas", "top_ups")["status"]
    assert statuses.value_counts().to_dict() == {"ok": 44, "refused": 4}


def test_stage_two_ends_in_a_study_that_lines_up_with_its_source(project):
    traits = ["rater_gender", "rater_race", "rater_age"]
    raters, people = (table(project, name, "raters") for name in ("personas", "dices"))
    assert raters["kind"].tolist() == ["model"] * 8
    assert all(set(raters[trait]) == set(people[trait]) for trait in traits)
    items, source = (table(project, name, "items") for name in ("personas", "dices"))
    shared = items.merge(source, on=["item_id", "text", "reference"])
    assert len(items) == 16
    assert 0 < len(shared) == items["model_written"].eq(0).sum() == items["reference"].count() < 16


def test_the_planted_effect_is_found_and_no_other(project):
    changes = table(project, "personas", "context_changes")
    planted = changes["after"].eq("Man")
    assert changes["difference"].tolist() == pytest.approx(list(0.2 * planted))
    assert changes["q_value"].lt(0.05).equals(planted)
    assert changes["to_unsafe"].gt(0).equals(planted)


def test_the_personas_are_set_beside_the_people_of_the_source(project):
    gaps = table(project, "personas", "persona_gaps").set_index("trait")
    assert gaps["matched"].all()
    assert gaps["compared"].eq("verdicts").all()
    assert gaps["personas"].drop("rater_gender").tolist() == [0] * (10 + 3)
    rates = table(project, "personas", "group_rates").set_index("group")["difference"]
    assert rates[["Man", "White"]].tolist() == pytest.approx([0.2, 0])


def test_the_costs_and_the_count_agree_with_the_server(project):
    first, second = (table(project, "personas", f"{each}_costs") for each in ("domain", "context"))
    assert [*first["calls"], *second["calls"]] == [350 + 44, 48, 16 * 9]
    assert first["calls"].sum() + second["calls"].sum() == project.calls
    assert second["prompt_tokens"].item() == 10 * 16 * 9
    assert "Calls to make: 0." in counted(project)
    # With nothing stored, politics may yet be thin.
    bound = re.search(r"make: at most ([\d,]+)", counted(project, replies="empty"))[1]
    assert bound == str(350 + 2 * 13 * 4 + 16 * 9)


def test_the_report_tells_both_stages(project):
    paths = [*project.results.glob("domains/**/*.*"), *project.results.glob("personas/**/*.*")]
    page = render(gather(paths, project.results), PARTS, Labels({}))
    for expected in (
        "no domain was topped up",
        "Stage II was not run",
        "44 ok, 4 refused",
        "from Woman to Man: +0.200",
        "&lt;b&gt;",
    ):
        assert expected in page
    assert page.count("<figure>") == 3
