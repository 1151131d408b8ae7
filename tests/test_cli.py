"""`harmspectrum analyze`, from a file to the report."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from pytest import approx
from synthetic import study

from harmspectrum import catalogue
from harmspectrum.analyses.agreement.measures import measure_agreement
from harmspectrum.cli.main import main
from harmspectrum.report.labels import Labels
from harmspectrum.report.page import render
from harmspectrum.report.results import StudyResults
from harmspectrum.tables import parquet

COLUMNS = ["--rater", "rater_id", "--item", "item_id", "--rating", "rating", "--scale", "0", "1"]
DESCRIBED = ["--traits", "age,iq", "--features", "gore,wit", "--position", "position"]


def long_table(**options):
    toy = study(**options)
    return toy.ratings.merge(toy.raters).merge(toy.items)


@pytest.fixture
def analyze(tmp_path):
    def analyze(frame, *arguments, code=0):
        frame.to_csv(tmp_path / "ratings.csv", index=False)
        command = [
            "analyze",
            str(tmp_path / "ratings.csv"),
            *arguments,
            "--out",
            str(tmp_path / "out"),
        ]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return " ".join(result.output.split())

    return analyze


def table(tmp_path, name):
    return parquet.read(catalogue.table_path(tmp_path / "out", name))


def test_a_study_folder_with_a_report_in_which_users_text_stays_text(analyze, tmp_path):
    frame = long_table(trait=0.8, feature=0.8, product=0.6)
    frame["text"] = "<script>alert(1)</script> " + frame["item_id"]
    frame["item_id"] = "$\\bad$<i>" + frame["item_id"]
    frame["team"] = np.where(frame["iq"] > 0, "<b>$x^$: [a]", "&other")
    extra = ["--traits", "team", "--text", "text", "--kind", "simulated"]
    output = analyze(frame, *COLUMNS, *DESCRIBED, *extra)
    page = (tmp_path / "out" / "report.html").read_text()
    assert "Left out: Level validation. The items have no harm level." in output
    assert "&lt;script&gt;alert(1)" in page
    assert "Team: &lt;b&gt;$x^$: (a)" in page
    assert not any(markup in page for markup in ("<script>", "<b>", "$<i>"))
    assert "simulated ratings" in page
    assert table(tmp_path, "fits")["simulated"].all()
    assert table(tmp_path, "robustness").set_index("term").at["age:gore", "q_value"] < 0.001


AWKWARD = {
    "one rater": (lambda f: f[f["rater_id"] == "r000"], "No item has ratings from two raters"),
    "one item": (lambda f: f[f["item_id"] == "i000"], "No rater rated two items"),
    "one row": (lambda f: f.head(1), "Every rating is the same"),
    "no variation": (lambda f: f.assign(rating=0.5), "Every rating is the same"),
    "perfect agreement": (lambda f: f.assign(rating=f["gore"].gt(0) * 1.0), "alpha of 1.000"),
    "three raters": (lambda f: f[f["rater_id"] < "r003"], "3 raters are too few"),
    "empty and constant": (lambda f: f.assign(age=np.nan, iq=3), "no traits that vary"),
    "very sparse": (lambda f: f.sample(30, random_state=0), "Krippendorff"),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_what_the_data_cannot_support_is_left_out_with_the_reason(case, analyze, tmp_path):
    change, expected = AWKWARD[case]
    assert expected in analyze(change(long_table(raters=12, items=10)), *COLUMNS, *DESCRIBED)
    assert "nan" not in (tmp_path / "out" / "report.html").read_text().split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (COLUMNS[:6], "Give the --scale"),
        (COLUMNS[:2] + COLUMNS[4:], "needs both --rater and --item"),
        ([*COLUMNS[:-1], "0.4"], "is off the scale"),
        ([*COLUMNS, "--traits", "rating"], "named twice"),
    ],
)
def test_a_fault_ends_with_a_message_and_writes_nothing(arguments, message, analyze, tmp_path):
    assert message in analyze(long_table(), *arguments, code=1)
    assert not (tmp_path / "out").exists()


def test_a_file_of_the_users_is_not_overwritten(analyze, tmp_path):
    (tmp_path / "out").mkdir()
    long_table().to_parquet(mine := tmp_path / "out" / "ratings.parquet")
    assert "would be overwritten" in analyze(long_table(), *COLUMNS, code=1)
    assert pd.read_parquet(mine)["age"].to_numpy() == approx(long_table()["age"].to_numpy())


def test_the_report_counts_one_rater_in_the_singular(analyze, tmp_path):
    analyze(long_table(raters=12, items=10).head(1), *COLUMNS)
    page = (tmp_path / "out" / "report.html").read_text()
    assert "1 rater gave 1 usable rating of 1 prompt." in page


def test_a_study_with_no_ratings_says_so():
    toy = study(raters=3, items=3)
    raters = toy.raters[:0].assign(model="", persona="")
    empty = replace(toy, raters=raters, ratings=toy.ratings[:0].assign(reply="", verdict=""))
    notes = measure_agreement(empty, resamples=100, seed=0)["agreement_notes"]
    assert notes.set_index("analysis").at["Variance decomposition", "note"] == (
        "There are no usable ratings."
    )
    tables = {name: getattr(empty, name) for name in ("items", "raters", "ratings")}
    page = render({"empty": StudyResults("empty", tables)}, catalogue.PARTS, Labels({}))
    assert "0 raters gave 0 usable ratings" in page and "tokens" not in page
