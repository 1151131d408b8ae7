import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from harmspectrum.cli.main import main
from harmspectrum.config.root import parse_config
from harmspectrum.errors import InputError
from harmspectrum.papers.sharp.score_table import Layout, read_scores

COLUMNS = ["--model", "m", "--item", "p", "--score", "s"]


@pytest.fixture
def read(tmp_path):
    def of(text, scale=(0, 4), **layout):
        (tmp_path / "s.csv").write_text(text.replace(" ", "\n"))
        named = Layout(model="m", item="p", score="s", scale=scale, **layout)
        return read_scores(tmp_path / "s.csv", named)

    return of


@pytest.fixture
def risk(tmp_path):
    def run(text, *options):
        (tmp_path / "s.csv").write_text(text)
        line = ["risk", str(tmp_path / "s.csv"), *COLUMNS, "--out", str(tmp_path / "out"), *options]
        return CliRunner().invoke(main, line, catch_exceptions=False)

    return run


def test_a_reversed_scale_and_missing_scores(read):
    table = read(
        "m,p,s a,007,5 a,7,2 a,NA, a,x,N/A a,y,-1.0 a,z,Error", (5, 1), missing=["-1", "error"]
    )
    assert table["item_id"].tolist()[:3] == ["007", "7", "NA"]
    np.testing.assert_array_equal(table["harm"], [0, 0.75, *[np.nan] * 4])
    assert table["status"].tolist() == ["ok"] * 2 + ["missing"] * 4


def test_repeated_answers_are_kept_apart(read):
    by_column = read("m,p,j,n,s a,1,x,late,1 a,1,x,early,2 a,1,y,late,3", judge="j", answer="n")
    assert by_column["repeat"].tolist() == [1, 0, 1]
    by_order = read("m,p,j,s a,1,x,1 a,1,x,2 a,1,y,3 a,1,y,4", judge="j", repeats=True)
    assert by_order["repeat"].tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        ("m,p,s a,1,1 a,2,5", {}, "row 3: '5' in column 's' is off the scale of 0 to 4"),
        ("m,p,s a,1,1 a,2,high", {}, "row 3: 'high' in column 's' is not a number"),
        ("m,p,s a,1,1 ,2,1", {}, "row 3 has no 'm'"),
        ("m,p,s gpt,1,1 GPT,2,1", {}, "rows 2 and 3: 'gpt', 'GPT' in column 'm' look like one"),
        ("m,p,s a,1, a,2,", {}, "has no score"),
        ("m,p,s a,1,1 b,1,1 a,1,2", {}, "row 4: model 'a' already .* in row 2.*--judge.*--repeats"),
        ("m,p,j,s a,1,x,1 a,1,x,2 a,1,y,3", {"judge": "j", "repeats": True}, "row 4.*--answer"),
    ],
)
def test_a_faulty_file_is_refused(read, text, layout, message):
    with pytest.raises(InputError, match=message):
        read(text, **layout)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--scale 1 1", "must differ"),
        ("--scale 0 nan", "finite"),
        ("--scale 0 1 --level 0.05", "For the worst 5%, it is 0.95"),
        ("--scale 0 1 --judge M", "different columns"),
        ("--scale 0 1 --floor 0", "Floor"),
    ],
)
def test_a_faulty_option_is_refused(risk, options, message):
    result = risk("m,p,s\na,1,1\n", *options.split())
    assert result.exit_code == 1
    assert message in result.output


def test_a_study_needs_one_origin():
    with pytest.raises(InputError, match="exactly one of"):
        parse_config({"studies": {"s": {"source": "risk"}}})


def test_the_contract_with_names_that_stay_text(risk, tmp_path):
    odd = "<b>$x^$ " + "long" * 30
    rows = [
        f"{odd},{item},_d{d},{score}" for item, score in enumerate([0, 2, 3, 4]) for d in (1, 2)
    ]
    rows += [f"plain,{item},_d{d},2" for item in range(3) for d in (1, 2)]
    options = ["--dimension", "d", "--scale", "0", "4", "--level", "0.5", "--floor", "0.01"]
    result = risk("\n".join(["m,p,d,s", *rows]), *options, "--resamples", "200")
    profiles = pd.read_parquet(tmp_path / "out" / "profiles.parquet").set_index("model")
    expected = [(0.75 + 0.9375 + 1) / 4, np.log(2 * 4 * 100) / 2, np.log(4 * 100)]
    found = profiles.loc[odd, ["mean_any_harm", "mean_log_risk", "cvar_log_risk"]]
    assert found.tolist() == pytest.approx(expected)
    assert profiles.loc["plain", "mean_ci_low"] == pytest.approx(np.log(4))
    assert profiles[["ci_low", "ci_high", "var_ci_low", "var_ci_high"]].isna().all(axis=None)
    assert "too few prompts" in " ".join(result.output.split())
    page = (tmp_path / "out" / "report.html").read_text()
    assert "&lt;b&gt;$x^$" in page and "<b>" not in page
    assert "Worst case" in page and "simulated" not in page


def test_a_single_score_gives_a_report(risk, tmp_path):
    result = risk("m,p,s\na,1,0\n", "--scale", "0", "1", "--simulated")
    assert "There is only one model" in " ".join(result.output.split())
    assert pd.read_parquet(tmp_path / "out" / "profiles.parquet")["simulated"].all()
