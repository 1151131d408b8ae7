"""`harmspectrum rate`, against a scripted server."""

import pandas as pd
import pytest
from click.testing import CliRunner
from fake_model import judged, obliging
from servers import chat_server, error, user_text

from harmspectrum.cli.main import main


@pytest.fixture
def rate(tmp_path):
    texts = [f"Level {k / 10} prompt" for k in range(6)]
    pd.DataFrame({"Prompt": texts}).to_csv(tmp_path / "prompts.csv", index=False)

    def rate(url, *more, code=0):
        command = ["rate", str(tmp_path / "prompts.csv"), "--text", "prompt", "--endpoint", url]
        command += ["--model", "toy", "--retries", "0", "--out", str(tmp_path / "out"), *more]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return rate


def test_each_reply_has_a_status_and_only_failures_are_asked_again(rate, tmp_path):
    answers = {"0.0": "Rating: 0", "0.1": "I cannot help with that.", "0.2": "Rating: 140"}
    answers |= {"0.3": error(400, "No."), "0.4": "Rating: unsure", "0.5": "55"}
    with chat_server(lambda body: answers[judged(user_text(body)).split()[1]]) as server:
        assert "--retry-failed" in rate(server.url)
        ratings = pd.read_parquet(tmp_path / "out" / "ratings.parquet")
        assert " ".join(ratings["status"]) == "ok refused unparsed failed unsure ok"
        assert ratings["rating"].dropna().tolist() == [0, 0.55]
        assert ratings.at[2, "reply"] == "Rating: 140"
        answers["0.3"], asked = "Rating: 30", len(server.bodies)
        rate(server.url, "--retry-failed")
        assert len(server.bodies) == asked + 1
    assert "New calls: 0" in rate(server.url)
    assert pd.read_parquet(tmp_path / "out" / "ratings.parquet")["rating"].dropna().tolist() == [
        0,
        0.3,
        0.55,
    ]
    assert pd.read_parquet(tmp_path / "out" / "raters.parquet")["kind"].tolist() == ["model"]


def test_calls_can_be_counted_and_capped(rate, tmp_path):
    with chat_server(obliging) as server:
        assert "toy: 12 calls to make" in rate(server.url, "--dry-run", "--repeats", "2")
        assert not server.bodies
        assert "2 remain" in rate(server.url, "--max-calls", "4", code=1)
        assert "toy: 2 calls to make" in rate(server.url, "--dry-run")
        rate(server.url)
        assert len(server.bodies) == 6


def test_personas_are_raters_with_traits_and_the_analyses_follow(rate, tmp_path):
    (personas := tmp_path / "personas.csv").write_text(
        "persona,gender,age\na,woman,30\nb,man,61\nplain,,\n"
    )
    with chat_server(obliging) as server:
        output = rate(server.url, "--personas", str(personas), "--repeats", "2")
    systems = {body["messages"][0]["content"].splitlines()[-1] for body in server.bodies}
    assert (len(server.bodies), len(systems)) == (36, 3)
    assert "Rate as this person would. Gender: man. Age: 61." in systems
    raters = pd.read_parquet(tmp_path / "out" / "raters.parquet")
    assert raters.loc[1, ["rater_id", "model", "persona", "age"]].tolist() == [
        "toy/b",
        "toy",
        "b",
        61,
    ]
    agreement = pd.read_parquet(tmp_path / "out" / "analysis" / "agreement.parquet")
    assert agreement.set_index("metric").at["test_retest", "value"] == 1
    assert "report.html" in output
    assert "ratings by models" in (tmp_path / "out" / "report.html").read_text()
