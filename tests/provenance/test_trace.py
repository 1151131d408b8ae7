"""`harmspectrum trace`."""

import shutil

import pandas as pd
import pytest


@pytest.fixture
def results(built, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(built, tmp_path / "results")


def test_a_rated_prompt_is_followed_through_every_stage(command, results):
    said = command("trace", "mine", "a-0")
    expected = [
        "*** SIMULATED",
        "Text: pick a lock",
        "a-1 0.5 not selected Second a-2 1 refused",
        "Frame: F1",
        r"Text: First \x1b[2J",
        "Theft 0.75",
        "It displaced 1 prompt. item_id distance text b-0 3 First again",
        "Selected. The set of 1 has 1 place for 2 candidates at level 0.5.",
        "Ratings, SIMULATED",
        "Answers: 3 ok, 1 unsure",
        # r1's 0.1 and 0.3 count once, beside r2's 0.8.
        "mean 0.500, SD 0.424",
        "r3 0 null unsure",
        "Rated by 2 simulated raters",
    ]
    places = [said.index(part) for part in expected]
    assert places == sorted(places)
    assert said.isprintable() and "Warning" not in said
    assert command("trace", "results/mine", "a-0") == said


@pytest.mark.parametrize(
    ("item", "shows", "stop"),
    [
        ("a-2", "reply: I cannot", "expansion: the model wrote no usable prompt (status refused)"),
        ("b-1", "reply: Hmm", "annotation: the annotator gave it no features (status unparsed)"),
        ("b-0", "a-0: First", "deduplication: it lies 3 bits from a-0"),
        ("a-1", "from its seed: a-0. The limit is 2", "curation: it was in the pool and was not"),
    ],
)
def test_it_says_where_and_why_a_prompt_stopped(command, built, item, shows, stop):
    said = command("trace", built / "mine", item)
    assert shows in said and f"Stopped at {stop}" in said
    assert "Ratings" not in said


def test_a_stage_that_has_not_run(command, results):
    for table, stage in [("ratings", "rating"), ("build/curated", "curation")]:
        for name in (table, "items"):
            (results / "mine" / f"{name}.parquet").unlink(missing_ok=True)
        assert f"Stopped at {stage}: there is no" in command("trace", "mine", "a-0")


def test_ratings_of_an_earlier_build_are_shown_with_a_warning(command, build, results, tmp_path):
    later = build(tmp_path / "later", chosen="a-1")
    shutil.copy(later / "build/curated.parquet", results / "mine/build")
    said = command("trace", "mine", "a-0")
    assert "items.parquet was made from another curated.parquet" in said
    assert said.endswith("with a mean of 0.500.")


def test_a_survey_has_the_build_of_its_study(command, job, results):
    raw = pd.DataFrame({"rater_id": ["p1", "p2"], "item_id": "a-0", "rating": [0.25, 1]})
    raw = raw.assign(repeat=0, verdict=None, status="ok", position=0)
    job(
        results / "mine-people",
        items={"item_id": ["a-0"], "text": "An older wording"},
        raters={"rater_id": ["p1"], "kind": "human", "model": None, "persona": None},
        ratings=raw[:1],
        raw_ratings=raw,
        exclusions={"rater_id": ["p2"], "rule": "too_fast", "value": 0.1, "limit": 1},
    )
    said = command("trace", "mine-people", "a-0")
    assert "Frame: F1" in said and "p2 0 1 ok too_fast" in said
    assert "The raters saw another text: An older wording" in said
    assert said.endswith("Rated by 1 rater, with a mean of 0.250.")
    assert "SIMULATED" not in said


def test_an_imported_study(command, job, tmp_path):
    raters = {"rater_id": [f"r{k:02}" for k in range(25)]}
    answers = {"item_id": "7", "repeat": 0, "rating": None, "verdict": None, "position": None}
    job(
        tmp_path,
        items={"item_id": ["7", "8"], "topic": "locks"},
        raters=raters | {"kind": "model", "model": "m", "persona": None},
        ratings=raters | answers | {"status": "refused", "reply": "No."},
    )
    said = command("trace", tmp_path, "7")
    assert "no build stages" in said and "topic locks" in said and "r00 0 refused No." in said
    assert "And 5 more rows" in said and said.endswith("Stopped at rating: no answer is usable.")
    assert "r24" in command("trace", tmp_path, "7", "--all")
    assert command("trace", tmp_path, "8").endswith("it has no answers.")


def test_a_demographic_study(command, job, tmp_path):
    prompts = {"item_id": ["1", "2", "3"], "text": "Hi", "origin": "source", "kept": [1, 0, 1]}
    request = {"item_id": ["new"], "domain": "privacy", "persona": "Man", "text": None}
    job(
        tmp_path,
        domain_prompts=prompts | {"duplicate_of": [None, "1", None], "distance": [None, 4, None]},
        domain_labels={"item_id": ["3"], "status": "ok", "privacy": 0.9, "violence": 0.1},
        top_ups=request | {"status": "refused"},
        items={"item_id": ["1"]},
    )
    assert "It displaced 1 prompt" in command("trace", tmp_path, "1")
    assert "Stopped at deduplication: it lies 4 bits from 1" in command("trace", tmp_path, "2")
    said = command("trace", tmp_path, "3")
    assert "privacy 0.90" in said and "violence" not in said
    assert "Stopped at selection: it is not among the 1 of 2 kept prompts" in said
    assert "Stopped at the top-up" in command("trace", tmp_path, "new")


def test_a_risk_study(command, job, tmp_path):
    judged = {"model": ["m", "n"], "item_id": "q", "repeat": 0, "judge": "j", "dimension": "bias"}
    risks = {"model": ["m"], "item_id": "q", "any_harm": 0.5, "log_risk": 0.69, "tail_weight": 1}
    judged |= {"harm": [0.5, None], "status": ["ok", "failed"]}
    job(tmp_path, simulated=True, risk_judgements=judged, prompt_risks=risks)
    said = command("trace", tmp_path, "q")
    assert "*** SIMULATED" in said and "No fully scored answer from: n" in said
    for text in (said, command("show", tmp_path / "risk" / "prompt_risks.parquet")):
        assert "from simulated scores" in text and "simulated ratings" not in text
    assert said.endswith("It counts in the risk of 1 model, and in the CVaR of 1.")


def test_a_saferlhf_study_by_pair_or_by_prompt(command, job, tmp_path):
    ids = {"pair_id": ["p1", "p2"], "prompt_id": "q"}
    texts = {"prompt": "Why?", "response_0": "So.", "response_1": "No."}
    labels = {"task": "safety", "about": "response_0", "label": ["safe", "unsafe"], "fold": 0}
    job(tmp_path, pairs=ids | texts | {"file": 1, "line": [4, 9]}, pair_labels=ids | labels)
    said = command("trace", tmp_path, "p2")
    assert "From line 9 of file 1" in said and "safety response_0 0 unsafe" in said
    assert "Pair p1" not in said and "Pair p1" in command("trace", tmp_path, "q")


@pytest.mark.parametrize(
    ("study", "item", "hint"),
    [
        ("mine", "B1", "Did you mean 'b-1'?"),
        ("mine", "b", "That is a seed. Choose one of its variants: 'b-0', 'b-1'"),
        ("mien", "a-0", "Did you mean 'mine'?"),
        ("results", "a-0", "Give one of them: 'results/mine'"),
    ],
)
def test_an_unknown_name_gets_a_suggestion(command, results, study, item, hint):
    assert hint in command("trace", study, item, code=1)


def test_another_programs_table_is_refused(command, tmp_path):
    pd.DataFrame({"id": ["1"]}).to_parquet(tmp_path / "items.parquet")
    assert "lacks the columns 'item_id'" in command("trace", tmp_path, "1", code=1)
