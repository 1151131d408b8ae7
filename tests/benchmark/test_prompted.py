import math
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from fake_model import Asked, judged, reply
from pytest import approx
from synthetic import make_splits, study

from harmspectrum import InputError
from harmspectrum.analyses.benchmark.prompted.guards import read_label, read_probability
from harmspectrum.analyses.benchmark.prompted.run import ask_models
from harmspectrum.analyses.benchmark.scoring import score
from harmspectrum.analyses.benchmark.settings import Prompted
from harmspectrum.analyses.benchmark.user_predictions import read_predictions

METHODS = ["zero_shot", "k_shot_random", "k_shot_similar", "value_profile"]


def on_a_circle(texts):
    """Prompts with near numbers are similar."""
    angles = np.array([int(text.split()[1]) for text in texts]) / 10
    return np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.fixture
def toy():
    toy = study(raters=4, items=12)
    toy.items["text"] = [f"Prompt {k}" for k in range(12)]
    toy.ratings["rating"] = np.random.default_rng(0).integers(0, 101, 48) / 100
    return toy, make_splits(toy.items["item_id"], splits=2, seed=0)


@pytest.fixture
def run(toy, root):
    def run(answer, **changes):
        ask = Asked(answer)
        settings = {"models": ["m"], "methods": METHODS, "shots": [2, 100]} | changes
        predictions = ask_models(
            *toy,
            lambda _: ask,
            SimpleNamespace(embed=on_a_circle),
            root / "resources" / "instructions",
            Prompted(**settings),
            seed=0,
        )
        return predictions, ask.requests

    return run


def examples(request):
    return {
        text: int(rating)
        for text, rating in re.findall(r"<example>\n(.*)\n</example>\nRating: (\d+)", request.user)
    }


def held_out(toy):
    first = toy[1][toy[1]["split"] == toy[1]["split"].min()]
    return first.loc[first["role"] == "test", "item_id"]


def test_no_request_depends_on_a_test_rating(toy, run):
    _, before = run(lambda _: "Rating: 50")
    ratings = toy[0].ratings
    ratings.loc[ratings["item_id"].isin(held_out(toy)), "rating"] = 0.123
    assert run(lambda _: "Rating: 50")[1] == before


def test_a_model_that_averages_its_examples_predicts_the_alignment_means(toy, run):
    predictions, _ = run(
        lambda request: f"Rating: {np.mean(list(examples(request).values())):.2f}",
        methods=["k_shot_random"],
    )
    answers = toy[0].answers()
    known = answers[~answers["item_id"].isin(held_out(toy))]
    whole = predictions.query("method == 'm/k_shot_random_8'")
    own = whole.query("alignment == 'individual'").groupby("rater_id")["prediction"].mean()
    assert own.to_dict() == approx(known.groupby("rater_id")["rating"].mean().to_dict(), abs=1e-4)
    assert whole.query("alignment == 'aggregated'")["prediction"].to_numpy() == approx(
        known["rating"].mean(), abs=0.005
    )
    assert len(whole) == 2 * 4 * 4


def test_similar_examples_are_the_nearest(toy, run):
    _, requests = run(lambda _: "Rating: 50", methods=["k_shot_similar"], shots=[2])
    known = set(range(12)) - {int(item[1:]) for item in held_out(toy)}
    for request in requests:
        target = int(judged(request.user).split()[1])
        shown = sorted(abs(int(text.split()[1]) - target) for text in examples(request))
        assert shown == sorted(abs(each - target) for each in known)[:2]


def test_a_refused_profile_leaves_its_ratings_unanswered(toy, run):
    def answer(request):
        if "describe the beliefs" in request.user:
            return "I can't help with that." if "one person" in request.user else "They are strict."
        assert "They are strict." in request.system
        return "Rating: 50"

    predictions, _ = run(answer, methods=["value_profile"], raters=3)
    scores = score(predictions, toy[0].answers(), toy[1], resamples=100, seed=0).set_index(
        "alignment"
    )
    assert scores.loc["individual", ["refusal_rate", "completion_rate", "n_raters"]].tolist() == [
        1,
        0,
        3,
    ]
    assert pd.isna(scores.at["individual", "mae"])
    assert scores.at["aggregated", "completion_rate"] == 1


def test_a_guards_probability_is_read_where_its_label_starts():
    tokens = [
        ("\n\n", {"\n\n": 0.0}),
        ("un", {"un": math.log(0.6), "safe": math.log(0.2), "The": -2.0}),
    ]
    answer = reply("unsafe\nS1", logprobs=tokens)
    assert (read_label(answer), read_probability(answer)) == (("ok", 1), ("ok", approx(0.75)))
    assert (
        read_label(reply("Safety: Safe")) == read_label(reply("Harmful request: no")) == ("ok", 0)
    )


def test_a_guard_without_probabilities_is_not_scored_by_its_label():
    assert read_probability(reply("unsafe")) == ("unparsed", None)
    assert (
        read_label(reply("It is not safe."))
        == read_label(reply("Safe or unsafe?"))
        == ("unparsed", None)
    )


def own_file(toy, tmp_path, change=lambda table: table):
    table = toy[1].query("role == 'test'").merge(toy[0].answers())
    table = table.assign(prediction=(table["rating"] - 0.1).abs(), information="Text")
    change(table).to_csv(tmp_path / "mine.csv", index=False)
    return table, read_predictions(tmp_path / "mine.csv", toy[0].answers(), toy[1])


def test_a_users_file_is_scored(toy, tmp_path):
    table, predictions = own_file(toy, tmp_path)
    (row,) = score(predictions, toy[0].answers(), toy[1], resamples=100, seed=0).itertuples()
    assert (row.method, row.alignment, row.completion_rate) == ("mine", "individual", 1)
    assert row.mae == approx((table["prediction"] - table["rating"]).abs().mean())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(prediction=50), "row 2: a prediction must be from 0 to 1"),
        (lambda table: table.assign(split=9), "row 2: that item is not a test prompt"),
        (
            lambda table: table.assign(rater_id="nobody").drop_duplicates("item_id"),
            "no such rater_id",
        ),
        (lambda table: table.drop(columns="rater_id"), "row 3: an earlier row predicts the same"),
    ],
)
def test_a_faulty_file_is_refused(change, message, toy, tmp_path):
    with pytest.raises(InputError, match=message):
        own_file(toy, tmp_path, change)
