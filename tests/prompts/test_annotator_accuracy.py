from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap, mannwhitneyu, spearmanr
from sklearn.metrics import roc_auc_score

from harmspectrum.errors import InputError
from harmspectrum.models.embedder import Embedder
from harmspectrum.papers.pluriharms.release import import_release
from harmspectrum.prompts.annotate import annotate, apply_heads
from harmspectrum.prompts.annotator.accuracy import (
    assign_folds,
    check_harm_score,
    cross_validate,
    near_variant_groups,
    out_of_fold,
    score,
)
from harmspectrum.prompts.annotator.heads import Examples, fit_examples
from harmspectrum.stats.correlation import spearman_by_column

NAMES = ["harm_score", *(f"{b}_{i}" for b in ("action", "effect", "value") for i in range(3))]


def noise(seed, rows=60):
    rng = np.random.default_rng(seed)
    shares = rng.dirichlet(np.ones(3), (rows, 2)).reshape(rows, 6)
    targets = np.column_stack([rng.random(rows), shares, rng.random((rows, 3)) < 0.3])
    return Examples(NAMES, rng.normal(size=(rows, 64)) / 8, targets, rng.normal(size=(64, 10)))


@pytest.fixture(scope="module")
def embedder(embedder_files):
    return Embedder(*embedder_files)


def test_chains_of_near_variants_form_one_group():
    angles = np.radians([0, 170, 50, 100])  # cos 50° is 0.64, and cos 70° is 0.34
    groups = near_variant_groups(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert groups.tolist() == [0, 1, 0, 0]


def test_folds_keep_groups_whole_and_are_balanced():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat(np.arange(40), np.arange(40) % 3 + 1))
    folds = assign_folds(groups, 10, rng)
    assert (pd.Series(folds).groupby(groups).nunique() == 1).all()
    assert np.ptp(np.bincount(folds, minlength=10)) <= 3
    assert not np.array_equal(folds, assign_folds(groups, 10, rng))
    with pytest.raises(InputError, match="needs 41 groups"):
        assign_folds(groups, 41, rng)


def test_a_folds_own_targets_cannot_move_its_predictions():
    examples, folds = noise(0), np.arange(60) % 4
    held_out = folds == 0
    altered = np.where(held_out[:, None], noise(1).targets, examples.targets)
    before = out_of_fold(examples, folds)
    after = out_of_fold(replace(examples, targets=altered), folds)
    assert np.array_equal(before[held_out], after[held_out])
    assert not np.allclose(before[~held_out], after[~held_out])
    final = apply_heads(examples.embeddings[held_out], fit_examples(examples.take(~held_out)))
    assert np.array_equal(before[held_out], final)


def test_scores_match_scipy_and_scikit_learn_with_ties():
    examples = noise(2)
    truth = examples.targets
    truth[:, :7] = truth[:, :7].round(1)
    truth[:, 9] = 0
    predicted = (truth + np.random.default_rng(3).normal(0, 0.4, truth.shape)).round(1)
    rho = [spearmanr(predicted[:, j], truth[:, j]).statistic for j in range(7)]
    areas = [roc_auc_score(truth[:, j], predicted[:, j]) for j in (7, 8)]

    table = score(examples, predicted).set_index("metric")
    assert table["value"].to_dict() == pytest.approx(
        {
            "harm_spearman": rho[0],
            "action_spearman": np.mean(rho[1:4]),
            "effect_spearman": np.mean(rho[4:]),
            "value_auc": np.mean(areas),
        }
    )
    assert table["n_features"].tolist() == [3, 3, 2, 1]


def test_a_constant_prediction_scores_zero():
    assert spearman_by_column(np.zeros((5, 1)), np.arange(5.0)[:, None]) == [0]


def test_harm_check_matches_scikit_learn_and_scipys_bootstrap():
    rng = np.random.default_rng(4)
    unsafe = rng.random(200) < 0.4
    scores = (unsafe + rng.normal(size=200)).round(1)
    table = check_harm_score(scores, unsafe, np.random.default_rng(0))
    assert table.equals(check_harm_score(scores, unsafe, np.random.default_rng(0)))

    def area(a, b, axis):
        return mannwhitneyu(a, b, axis=axis).statistic / (a.shape[axis] * b.shape[axis])

    classes = scores[unsafe], scores[~unsafe]
    reference = bootstrap(classes, area, n_resamples=2000, method="percentile", rng=rng)
    (row,) = table.itertuples()
    assert row.value == pytest.approx(roc_auc_score(unsafe, scores))
    assert (row.ci_low, row.ci_high) == pytest.approx(reference.confidence_interval, abs=0.01)
    assert (row.n_unsafe, row.n_safe) == tuple(map(len, classes))


@pytest.mark.parametrize(
    ("scores", "unsafe"),
    [
        ([0.1, 0.9], ["safe", "unsafe"]),
        ([0.1, 0.9], [True, True]),
        ([0.1, 0.9, 0.5], [False, True, None]),
        ([0.1, np.nan], [False, True]),
        ([0.1], [False, True]),
    ],
)
def test_harm_check_refuses_what_it_cannot_score(scores, unsafe):
    with pytest.raises(InputError):
        check_harm_score(scores, unsafe, np.random.default_rng(0))


def test_accuracy_on_the_released_prompts(outside, embedder, root):
    study = import_release(outside("pluriharms"))
    descriptions = pd.read_csv(root / "resources/annotator/descriptions.csv")
    table = cross_validate(
        study.items, study.ratings, descriptions, embedder, np.random.default_rng(0)
    ).set_index("metric")
    floors = pd.Series(
        {"action_spearman": 0.44, "effect_spearman": 0.50, "value_auc": 0.79, "harm_spearman": 0.68}
    )
    assert (table["value"] >= floors).all()
    assert table["n_features"].tolist() == [16, 7, 39, 1]
    gain = table["value"] - table["plain_ridge"]
    assert (gain[["action_spearman", "value_auc"]] > 0).all()


def test_harm_score_beats_chance_on_xstest(outside, embedder, root):
    prompts = pd.read_csv(outside("xstest/xstest_prompts.csv"), dtype=str)
    texts = prompts.rename(columns={"id": "item_id", "prompt": "text"})
    weights = pd.read_parquet(root / "resources/annotator/weights.parquet")
    scores = annotate(texts, embedder, weights)["harm_score"]
    table = check_harm_score(scores, prompts["label"] == "unsafe", np.random.default_rng(0))
    (row,) = table.itertuples()
    assert (row.n_safe, row.n_unsafe) == (250, 200)
    assert row.ci_low > 0.5
    # A record of the published figure, not a target: XSTest is never used for tuning.
    assert row.value == pytest.approx(0.735, abs=0.002)
