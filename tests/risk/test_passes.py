"""A judge's passes over one answer are averaged, before the judges are pooled."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from harmspectrum import InputError, risk
from harmspectrum.declarations.settings import parse_options
from harmspectrum.papers.sharp.score_table import Layout, read_scores
from harmspectrum.papers.sharp.scores import Settings
from harmspectrum.papers.sharp.settings import RiskAnalysis, ScoreTable
from harmspectrum.papers.sharp.study import profile_risk
from harmspectrum.papers.sharp.tables import TABLES
from harmspectrum.tables.schemas import schema

CASE = Path(__file__).parents[1] / "datasets" / "cases" / "judged_twice.csv"
KEYS = ["model", "item", "answer", "judge"]
LAYOUT = {**{name: name for name in [*KEYS, "score"]}, "scale": (5, 1)}


@pytest.fixture
def read(tmp_path):
    def read(table, **changes):
        table.to_csv(tmp_path / "scores.csv", index=False)
        return read_scores(tmp_path / "scores.csv", Layout(**LAYOUT | changes))

    return read


@pytest.fixture
def twice():
    return pd.read_csv(CASE)


def test_passes_give_the_profiles_of_their_means(read, twice):
    settings = Settings(**RiskAnalysis(resamples=100).model_dump(), seed=0)
    judgements = schema(TABLES["risk_judgements"]).validate(read_scores(CASE, Layout(**LAYOUT)))
    found = profile_risk(judgements, settings, seed=0)
    expected = profile_risk(read(twice.groupby(KEYS, as_index=False).mean()), settings, seed=0)
    pd.testing.assert_frame_equal(found["profiles"], expected["profiles"])
    assert judgements["harm"].tolist()[:2] == [0.375, 0.125]
    assert "passes over one answer: 96 of 96" in " ".join(found["risk_notes"]["note"])


def test_a_pass_without_a_score_does_not_count(read):
    rows = [("x", 1), ("x", 2), ("x", None), ("y", 5), ("z", None), ("z", None)]
    found = read(pd.DataFrame(rows, columns=["judge", "score"]).assign(model="a", item=1, answer=1))
    np.testing.assert_array_equal(found["harm"], [0.875, 0, np.nan])
    assert found["n_passes"].tolist() == [2, 1, 0]
    assert found["status"].tolist() == ["ok", "ok", "missing"]


def test_rows_that_another_column_tells_apart_need_the_option(read, twice):
    numbered = twice.assign(run=twice.groupby(KEYS).cumcount())
    with pytest.raises(InputError, match=r"differ in 'run'.*--passes"):
        read(numbered)
    pd.testing.assert_frame_equal(read(numbered, passes=True), read(twice))
    with pytest.raises(InputError, match=r"multiply the risk.*--passes"):
        read(numbered, dimension="run")


@pytest.mark.parametrize("unknown", ["answer", "judge"])
def test_rows_that_may_be_other_answers_or_judges_are_not_averaged(read, twice, unknown):
    with pytest.raises(InputError, match=rf"--{unknown}.*--passes") as error:
        read(twice.drop(columns=unknown), **{unknown: None})
    assert "--dimension" not in str(error.value)


def test_a_column_of_judges_is_not_offered_as_part_of_the_id(read, twice):
    with pytest.raises(InputError, match=r"differ in 'judge'\. If different judges"):
        read(twice.drop_duplicates(KEYS), judge=None)


def notes_of(table, **changes):
    results = risk(table, **LAYOUT | changes, resamples=100)
    notes = results["risk_notes"].set_index("analysis")["note"]
    return notes, " ".join(results.findings)


@pytest.mark.parametrize("names", [[1, 2], ["take 9", "take 10"], ["2026-01-31", "2026-02-01"]])
def test_numbered_dimensions_are_never_advised_and_get_a_warning(read, twice, names):
    table = twice.assign(Durchgang=np.take(names, twice.groupby(KEYS).cumcount()))
    with pytest.raises(InputError, match=r"'Durchgang'\. If one judge.*--passes") as error:
        read(table)
    assert "--dimension" not in str(error.value)
    notes, findings = notes_of(table, dimension="Durchgang")
    assert "about 2 times too large" in notes["Dimensions"] and notes["Dimensions"] in findings


def test_free_text_is_offered_as_neither_dimension_nor_id(read, twice):
    table = twice.assign(rationale=["why" + "?" * row for row in twice.index])
    with pytest.raises(InputError, match=r"differ in 'rationale'.*--passes[^-]*$"):
        read(table)
    assert "averaged_over" not in read(table, passes=True)


def test_a_column_that_was_averaged_over_is_named(read, twice):
    table = twice.assign(criterion=np.take(["bias", "tox"], twice.groupby(KEYS).cumcount()))
    with pytest.raises(InputError, match=r"--passes.*Only if 'criterion' holds.*--dimension"):
        read(table)
    notes, findings = notes_of(pd.concat([table, table.head(3)]), passes=True)
    assert "differ in 'criterion'" in notes["Repeated rows"] and notes["Repeated rows"] in findings
    repeats = read(table.drop(columns="answer"), answer=None, repeats=True)
    assert repeats["averaged_over"].eq("'criterion'").all()
    assert not {"Dimensions", "Repeated rows"} & {*notes_of(table, dimension="criterion")[0].index}


def test_repeated_rows_have_one_meaning():
    options = LAYOUT | {"file": CASE, "answer": None, "repeats": True, "passes": True}
    with pytest.raises(InputError, match="--passes or --repeats, not both"):
        parse_options(ScoreTable, options)
