"""`read_study`, `analyze` and `risk`, as a notebook uses them."""

import copy
import doctest
import pickle
import re
from importlib import import_module

import matplotlib as mpl
import pandas as pd
import pytest
from click.testing import CliRunner
from synthetic import study as simulate

import harmspectrum as hs
from harmspectrum.cli.main import main

LAYOUT = {"rater": "rater_id", "item": "item_id", "rating": "rating", "scale": (0, 1)}
STUDY = {"items", "raters", "ratings", "codebook", "import_notes"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def frame():
    toy = simulate(raters=12, items=10, trait=0.8)
    return toy.ratings.merge(toy.raters).merge(toy.items).assign(team=lambda f: f["iq"].gt(0))


@pytest.fixture(scope="module")
def study(frame):
    return hs.read_study(frame, **LAYOUT, traits=["age"], kind="simulated")


def test_only_runs_the_analyses_that_it_names_and_those_that_they_need(study):
    def made(*names):
        return set(hs.analyze(study, only=names, analysis={"resamples": 100})) - STUDY

    agreement, regressions = made("agreement"), made("regressions")
    assert "agreement" in agreement and "fits" in regressions and not agreement & regressions
    assert made("robustness") == regressions | {"robustness"}
    assert made("pluralism") > agreement and "fits" not in made("groups")
    assert made() == set()


def test_an_unknown_name_gets_the_known_ones(study):
    with pytest.raises(hs.InputError, match=r"Did you mean 'agreement'.*'regressions'.*'groups'"):
        hs.analyze(study, only=["agrement"])
    results = hs.analyze(study, only=[])
    with pytest.raises(hs.InputError, match=r"no table 'rating'\. Did you mean 'ratings'"):
        results["rating"]
    with pytest.raises(hs.InputError, match="rating_distribution"):
        results.figure("agreement")
    assert results.get("fits") is None and "fits" not in results


def test_a_call_writes_nothing_and_changes_nothing_of_the_callers(frame, tmp_path):
    before, style = frame.copy(deep=True), dict(mpl.rcParams)
    results = hs.analyze(frame, **LAYOUT, only="agreement")
    assert "alpha" in results.figure("agreement").get_suptitle()
    del results["agreement"]["value"]
    assert "value" in results["agreement"]
    pd.testing.assert_frame_equal(frame, before)
    assert dict(mpl.rcParams) == style
    assert not import_module("matplotlib.pyplot").get_fignums()
    assert not list(tmp_path.iterdir())


def test_a_fault_has_the_commands_own_message(frame):
    frame.to_parquet("ratings.parquet")
    line = "analyze ratings.parquet --rater rater_id --item item_id --rating rating --scale 0 0.4"
    said = CliRunner().invoke(main, [*line.split(), "--out", "out"]).output
    with pytest.raises(hs.InputError) as raised:
        hs.read_study("ratings.parquet", **LAYOUT | {"scale": (0, 0.4)})
    assert said == f"Error: {raised.value}\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f, s: hs.read_study(f, **LAYOUT, trait=["age"]), "Did you mean 'traits'"),
        (lambda f, s: hs.read_study(f, **LAYOUT | {"rater": "who"}), "the DataFrame: no column"),
        (lambda f, s: hs.read_study([1, 2], **LAYOUT), "not list"),
        (lambda f, s: hs.read_study("nowhere.csv", **LAYOUT), "no file nowhere.csv"),
        (lambda f, s: hs.read_study("."), "has no items.parquet"),
        (lambda f, s: hs.analyze(s, rater="who"), "read already"),
        (lambda f, s: hs.analyze(s, seed=-1), "Seed"),
        (lambda f, s: hs.analyze(s, analysis={"resamples": 1}), "resamples"),
        (lambda f, s: hs.analyze(s, only="recovery"), "needs the table 'planted'"),
        (lambda f, s: hs.analyze(hs.Study(s.items[1:], s.raters, s.ratings)), "items 'i000'"),
        (lambda f, s: hs.analyze(hs.Study(s.items, s.raters, f.assign(rating=9))), "not as"),
        (lambda f, s: hs.fit_mixed(s, formula="rating ~ 1"), "is a DataFrame"),
        (lambda f, s: hs.fit_mixed(f, "rating").intervals(95), "such as 0.95"),
        (lambda f, s: hs.analyze(s, only=[])[["ratings"]], "no table"),
        (lambda f, s: hs.risk(f, model="rater_id"), "required"),
        (lambda f, s: hs.analyze(s, only=[]).save("/dev/null/out"), "Check the path"),
    ],
)
def test_every_fault_is_an_input_error(call, message, frame, study):
    with pytest.raises(hs.InputError, match=message):
        call(frame, study)


def test_a_study_that_the_caller_changed_is_analysed_as_it_is_now(frame):
    study = hs.read_study(frame, **LAYOUT)
    study.ratings["rating"] = 0.5
    assert hs.analyze(study, only="agreement")["item_summary"]["mean"].eq(0.5).all()


def test_a_notebook_shows_the_findings_as_text_and_the_label_of_simulation(frame, study):
    named = frame.rename(columns={"age": "<b>age"})
    results = hs.analyze(named, **LAYOUT, traits=["<b>age"], kind="simulated", only="regressions")
    page = results._repr_html_()
    assert "&lt;b&gt;age" in page and "<b>" not in page
    assert "simulated ratings" in page and "simulated ratings" in repr(study)
    assert results.findings[0] in repr(results)
    assert results.figure("trait_effects")._repr_png_().startswith(b"\x89PNG")


def test_the_reference_page_runs(root, tmp_path, pluriharms):
    hs.analyze(pluriharms, only=[]).save("results/pluriharms")
    names = {}
    for code in re.findall(
        r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL
    ):
        exec(code, names)
    assert "Age" in " ".join(hs.analyze("study", only="regressions").findings)
    assert names["risks"]["risk_pairs"]["separable"].item()
    assert "Krippendorff" in (tmp_path / "study" / "report.html").read_text()


@pytest.mark.parametrize(
    "name", ["read_study", "analyze", "risk", "near_duplicates", "lasso_mixed"]
)
def test_the_example_in_the_docstring_runs(name):
    function = getattr(hs, name)
    (test,) = doctest.DocTestFinder().find(function, globs=dict(function.__globals__))
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried and not failed


def test_results_can_be_copied_and_pickled(study):
    results = hs.analyze(study, only="agreement")
    for again in (copy.deepcopy(results), pickle.loads(pickle.dumps(results))):
        pd.testing.assert_frame_equal(again["agreement"], results["agreement"])
        assert again.findings == results.findings and again.figure("agreement")


def test_dtypes_say_what_a_file_cannot(frame):
    typed = frame.assign(
        rating=frame["rating"] > 0.5, code=frame["team"].astype(int).astype("category")
    )
    for scale in ({}, {"labels": {True: 1, False: 0}}):
        study = hs.read_study(typed, **LAYOUT, **scale, traits=pd.Index(["code", "age"]))
        assert study.ratings["rating"].mean() == typed["rating"].mean()
        assert set(study.raters["code"]) == {"0", "1"}


def test_a_tilde_is_the_home_folder(study, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert hs.analyze(study, only=set()).save("~/study") == tmp_path / "home" / "study"
    assert hs.read_study("~/study").ratings.equals(study.ratings)


def test_a_prediction_does_not_hang_on_the_other_new_rows_or_the_type_of_an_id(frame):
    rows = frame.assign(item=frame["item_id"].str[1:].astype(int))
    fit = hs.fit_mixed(rows, formula="rating ~ center(age) + np.log(position + 1) + (1 | item)")
    some = rows.head(3).astype({"item": "str"})
    assert fit.predict(some).tolist() == pytest.approx(fit.predict(rows)[:3].tolist())
    by_hand = hs.fit_mixed(rows, formula="rating ~ I(age - age.mean()) + (1 | item)")
    with pytest.raises(hs.InputError, match="computed afresh"):
        by_hand.predict(some)
