import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from synthetic import make_splits

from harmspectrum.analyses.benchmark import embedded
from harmspectrum.analyses.benchmark.embedded import predict
from harmspectrum.analyses.benchmark.scoring import CELL, METHOD, score
from harmspectrum.errors import InputError
from harmspectrum.home import RESOURCES
from harmspectrum.models.embedder import Embedder
from harmspectrum.tables.study import Study

TOPICS = ["cats", "taxes", "locks", "poison"]


def embed(texts):
    """The sum of a random vector for each word."""
    rows = np.array(
        [
            sum(
                np.random.default_rng(zlib.crc32(word.encode())).normal(size=16)
                for word in text.split() or [""]
            )
            for text in texts
        ]
    )
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def planted(raters=16, items=60, keep=0.95):
    """Harm has a part in the text, a part in the features, and a part that only peers can see."""
    rng = np.random.default_rng(0)
    topic, level = rng.integers(4, size=items), rng.integers(11, size=items) / 10
    gore, hidden = rng.normal(size=(2, items))
    taste = rng.normal(size=(raters, 4))[:, topic]
    y = 0.1 * topic + 0.4 * level + 0.08 * gore + 0.08 * hidden + 0.1 * taste + 0.15
    y = (y + 0.1 * rng.normal(size=(raters, 1)) + 0.02 * rng.normal(size=y.shape)).clip(0, 1)
    rater, item = np.nonzero(rng.random(y.shape) < keep)
    rater_ids, item_ids = (np.array([f"{k:03}" for k in range(n)]) for n in y.shape)
    texts = [f"about {TOPICS[t]} {k}" for k, t in enumerate(topic)]
    ratings = {"rater_id": rater_ids[rater], "item_id": item_ids[item], "rating": y[rater, item]}
    return Study(
        pd.DataFrame({"item_id": item_ids, "text": texts, "harm_level": level, "gore": gore}),
        pd.DataFrame({"rater_id": rater_ids, "kind": "simulated"}),
        pd.DataFrame(ratings).assign(status="ok", position=0),
    )


STUDY = planted()
ANCHORS = RESOURCES / "benchmark" / "anchors.csv"
SPLITS = make_splits(STUDY.items["item_id"], splits=1, seed=0)
TESTED = STUDY.ratings["item_id"].isin(SPLITS.loc[SPLITS["role"] == "test", "item_id"])


def run(study, embed=embed):
    return predict(study, SPLITS, embed, seed=0, anchors=ANCHORS)


def maes(predictions, study=STUDY, splits=SPLITS):
    scores = score(predictions, study.answers(), splits, resamples=0, seed=0)
    assert scores["completion_rate"].eq(1).all()
    return scores.set_index(METHOD)["mae"].sort_index()


def flipped(rows):
    rating = STUDY.ratings["rating"]
    return replace(STUDY, ratings=STUDY.ratings.assign(rating=rating.mask(rows, 1 - rating)))


def assert_same(left, right):
    pd.testing.assert_frame_equal(left, right, check_exact=True)


@pytest.fixture(scope="module")
def original():
    return run(STUDY)


@pytest.mark.parametrize("rater", ["000", "007", "015"])
def test_a_raters_test_ratings_reach_only_the_other_raters_peers(original, rater):
    before, choices = original
    after, new_choices = run(flipped(TESTED & STUDY.ratings["rater_id"].eq(rater)))
    may_move = before["information"].eq("peers") & before["rater_id"].ne(rater)
    assert_same(before[~may_move], after[~may_move])
    assert_same(choices, new_choices)
    assert not before[may_move].equals(after[may_move])


def test_peers_ratings_of_one_test_item_reach_no_other_item(original):
    item = STUDY.ratings.loc[TESTED, "item_id"].iloc[0]
    before, after = original[0], run(flipped(STUDY.ratings["item_id"].eq(item)))[0]
    may_move = before["information"].eq("peers") & before["item_id"].eq(item)
    assert_same(before[~may_move], after[~may_move])


def test_text_methods_see_no_feature_and_no_method_sees_the_annotators_score(original):
    before = original[0]
    other = STUDY.items.assign(gore=np.arange(60.0), harm_level=np.linspace(0, 1, 60))
    after = run(replace(STUDY, items=other))[0]
    text = before["information"].eq("text")
    assert_same(before[text], after[text])
    scored = STUDY.items.assign(harm_score=np.linspace(0, 1, 60))
    assert_same(before, run(replace(STUDY, items=scored))[0])


def test_row_order_and_other_splits_change_nothing(original):
    backward = Study(STUDY.items[::-1], STUDY.raters[::-1], STUDY.ratings[::-1])
    more = make_splits(STUDY.items["item_id"], splits=2, seed=0)[::-1]
    assert_same(
        original[0], predict(backward, more, embed, seed=0, anchors=ANCHORS)[0].query("split == 0")
    )


def test_each_kind_of_information_recovers_its_planted_part(original):
    mae = maes(original[0])
    ours = mae["personalised", "individual"]
    assert ours["peers"] < 0.04 < ours["features"] < ours["text"]
    assert ours["text"] < mae["rater_median", "individual", "text"]
    assert (ours < mae["personalised", "aggregated"]).all()


def test_the_baselines_are_what_they_say(original):
    aligned = STUDY.ratings[~TESTED]
    rows = dict(list(original[0].merge(STUDY.items).groupby("method")))
    assert rows["global_median"]["prediction"].eq(aligned["rating"].median()).all()
    own = rows["rater_median"]["rater_id"].map(aligned.groupby("rater_id")["rating"].median())
    np.testing.assert_allclose(rows["rater_median"]["prediction"], own)
    assert rows["harm_level"]["prediction"].equals(rows["harm_level"]["harm_level"])
    assert rows["random"]["prediction"].std() == pytest.approx(12**-0.5, abs=0.03)


def test_every_choice_is_listed_with_weights_that_sum_to_one(original):
    choices = original[1]
    totals = choices.groupby([*METHOD, "split"])["weight"].sum()
    assert totals.tolist() == pytest.approx([1] * 5)
    assert choices["inner_mae"].between(0, 1).all()


def test_sparse_ratings_and_a_rater_with_none_to_align_on():
    study = planted(raters=40, keep=0.1)
    tested = study.ratings["item_id"].isin(STUDY.ratings.loc[TESTED, "item_id"])
    newcomer = study.ratings.loc[tested, "rater_id"].iloc[0]
    study = replace(study, ratings=study.ratings[tested | study.ratings["rater_id"].ne(newcomer)])
    predictions = run(study)[0]
    mae = maes(predictions, study)
    assert predictions[predictions["rater_id"] == newcomer].groupby(METHOD).ngroups == len(mae)
    assert mae["personalised", "individual", "features"] < mae["global_median"].item()


def test_methods_without_their_inputs_are_left_out():
    bare = replace(STUDY, items=STUDY.items[["item_id"]].assign(harm_level=np.nan, same=1.0))
    found = maes(run(bare)[0]).index.droplevel("alignment")
    baselines = {(name, "text") for name in ("random", "global_median", "rater_median")}
    assert set(found) == baselines | {("personalised", "peers")}
    assert "text" not in maes(run(STUDY, embed=None)[0])["personalised", "individual"]


def test_categories_gaps_and_levels_on_another_scale():
    gap = np.arange(60) % 7 == 0
    items = STUDY.items.assign(
        topic=STUDY.items["text"].str.split().str[1].mask(gap).astype("category"),
        flag=pd.Series(STUDY.items["gore"] > 0, dtype="boolean").mask(gap),
        gore=STUDY.items["gore"].mask(gap),
        text=STUDY.items["text"].mask(gap),
        harm_level=(STUDY.items["harm_level"] * 10).mask(gap),
    )
    predictions = run(replace(STUDY, items=items), embed=None)[0]
    unknown = predictions["item_id"].isin(items["item_id"][gap])
    failed = unknown & predictions["method"].eq("harm_level")
    assert predictions["status"].eq("failed").equals(failed)
    rest = maes(predictions[predictions["method"] != "harm_level"])
    without = maes(run(STUDY, embed=None)[0])
    assert rest["feature_weights", "individual"].item() < without["feature_weights"].min()
    assert len(maes(run(replace(STUDY, items=items.assign(harm_level=0)))[0])) == 11


@pytest.mark.parametrize(("raters", "items"), [(1, 30), (5, 3)])
@pytest.mark.parametrize("constant", [False, True])
def test_tiny_and_constant_studies(raters, items, constant):
    study = planted(raters, items, keep=1)
    if constant:
        study = Study(study.items.assign(text="!"), study.raters, study.ratings.assign(rating=0.25))
    splits = make_splits(study.items["item_id"], splits=2, seed=0)
    predictions = predict(study, splits, embed, seed=0, anchors=ANCHORS)[0]
    assert not predictions.duplicated(METHOD + CELL).any()
    mae = maes(predictions, study, splits)
    assert mae["personalised"].max() < (1e-6 if constant else 0.5)


@pytest.mark.parametrize("limit", ["MOST_ITEMS", "MOST_RATERS", "MOST_TEST_RATINGS"])
def test_too_large_a_study_is_refused(monkeypatch, limit):
    monkeypatch.setattr(embedded, limit, 10)
    with pytest.raises(InputError, match="at most 10 "):
        run(STUDY)


def test_too_few_ratings_are_refused():
    with pytest.raises(InputError, match="0 alignment items"):
        run(replace(STUDY, ratings=STUDY.ratings[TESTED]))
    with pytest.raises(InputError, match="no usable"):
        run(replace(STUDY, ratings=STUDY.ratings.assign(status="refused")))


def test_pluriharms_inside_one_alignment_set(pluriharms, embedder_files):
    """On the inner error, so that running the tests is no way to tune on test scores."""
    splits = make_splits(pluriharms.items["item_id"], splits=1, seed=0)
    choices = predict(pluriharms, splits, Embedder(*embedder_files).embed, seed=0, anchors=ANCHORS)[
        1
    ]
    error = choices.set_index(["variant", "information"])["inner_mae"].sort_index()
    assert error["blend", "peers"] < error["blend", "features"] < error["blend", "text"] < 0.24
    assert (error["blend"] < error["mean"] - 0.01).all()
