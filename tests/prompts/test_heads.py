import numpy as np
import pandas as pd
import pytest
from scipy.linalg import null_space
from scipy.optimize import minimize_scalar
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression, Ridge

from harmspectrum.errors import InputError
from harmspectrum.models.embedder import Embedder
from harmspectrum.papers.pluriharms.release import import_release
from harmspectrum.prompts.annotator.heads import (
    fit_heads,
    gather_examples,
)
from harmspectrum.stats.classification import platt_scaling
from harmspectrum.stats.directed_ridge import PENALTIES, Spectrum, choose_shrinkage, ridge


def planted(rows, width, heads, penalty, pull):
    rng = np.random.default_rng(0)
    x = rng.normal(0.3, 1, (rows, width)) / np.sqrt(width)
    directions = rng.normal(size=(width, heads))
    slopes = pull * directions + rng.normal(size=(width, heads)) / np.sqrt(penalty)
    return x, 3 + x @ slopes + rng.normal(size=(rows, heads)), directions


@pytest.mark.parametrize("width", [5, 60])
def test_ridge_and_its_left_out_predictions_match_scikit_learn(width):
    x, y, prior = planted(25, width, 3, penalty=1, pull=1)
    intercepts, slopes, left_out = ridge(Spectrum.of(x), y, 0.4, prior)

    reference = Ridge(0.4).fit(x, y - x @ prior)
    np.testing.assert_allclose(slopes, prior + reference.coef_.T, atol=1e-10)
    np.testing.assert_allclose(intercepts, reference.intercept_, atol=1e-10)
    for row in range(len(x)):
        rest = np.arange(len(x)) != row
        without = Ridge(0.4).fit(x[rest], y[rest] - x[rest] @ prior)
        expected = without.predict(x[[row]])[0] + x[row] @ prior
        np.testing.assert_allclose(left_out[row], expected, atol=1e-10)


def test_shrinkage_recovers_what_was_planted():
    x, y, directions = planted(120, 40, 200, penalty=0.1, pull=2)
    assert choose_shrinkage(Spectrum.of(x), y, directions) == pytest.approx((0.1, 2), rel=0.05)


def test_shrinkage_maximises_the_gaussian_likelihood_of_the_contrasts():
    x, y, directions = planted(14, 6, 3, penalty=0.3, pull=2)
    contrasts = null_space(np.ones((1, len(x)))).T
    cx, cy = contrasts @ x, contrasts @ y

    def deviance(pull, penalty):
        shape = np.eye(len(cx)) + cx @ cx.T / penalty
        errors = cy - pull * cx @ directions
        variance = np.mean(errors * np.linalg.solve(shape, errors))
        return -multivariate_normal(cov=variance * shape).logpdf(errors.T).sum()

    fits = {penalty: minimize_scalar(deviance, args=(penalty,)) for penalty in PENALTIES}
    best = min(fits, key=lambda penalty: fits[penalty].fun)
    assert choose_shrinkage(Spectrum.of(x), y, directions) == pytest.approx((best, fits[best].x))


def test_misleading_or_absent_descriptions_get_no_pull():
    x, y, directions = planted(60, 20, 5, penalty=1, pull=2)
    for useless in (-directions, 0 * directions):
        assert choose_shrinkage(Spectrum.of(x), y, useless)[1] == 0


def test_platt_scaling_matches_logistic_regression():
    rng = np.random.default_rng(2)
    scores = rng.normal(0.1, 0.15, 5000)
    present = rng.binomial(1, expit(-3 + 8 * scores))
    reference = LogisticRegression(C=1e9, tol=1e-8).fit(scores[:, None], present)
    expected = reference.intercept_[0], reference.coef_[0, 0]
    assert platt_scaling(scores, present) == pytest.approx(expected, rel=0.01)


def test_platt_scaling_stays_finite_when_classes_separate():
    shift, scale = platt_scaling(np.array([0.0, 0, 1, 1]), np.array([0.0, 0, 1, 1]))
    assert expit([shift, shift + scale]) == pytest.approx([1 / 4, 3 / 4])


class Lengths:
    def embed(self, texts):
        return np.array([[len(text), 1] for text in texts], dtype=np.float32)


ITEMS = pd.DataFrame({"item_id": ["b", "a"], "text": ["xx", "x"], "value_topic_0": [-0.4, 0]})
RATINGS = pd.DataFrame(
    [("p", "a", 0.2), ("p", "a", 0.4), ("q", "a", 0.9), ("p", "b", None), ("q", "b", 1)],
    columns=["rater_id", "item_id", "rating"],
)
DESCRIPTIONS = pd.DataFrame(
    [("value_topic_0", 1, "x"), ("harm_score", 1, "xxxxx"), ("harm_score", -1, "x")],
    columns=["feature", "sign", "text"],
)


def test_targets_skip_unsure_count_a_rater_once_and_drop_the_sign():
    examples = gather_examples(ITEMS, RATINGS, DESCRIPTIONS, Lengths())
    assert examples.names == ["harm_score", "value_topic_0"]
    np.testing.assert_allclose(examples.targets, [[0.6, 0], [1, 1]])
    np.testing.assert_allclose(examples.embeddings[:, 0], [1, 2])
    np.testing.assert_allclose(examples.directions.T, [[2, 0], [1, 1]])


@pytest.mark.parametrize(
    ("items", "ratings", "named"),
    [
        (ITEMS, RATINGS[:4], "'b'"),
        (ITEMS.assign(value_topic_0=[1, None]), RATINGS, "'a'"),
        (ITEMS.drop(columns="value_topic_0"), RATINGS, "'value_topic_0'"),
    ],
)
def test_gaps_in_the_training_tables_are_named(items, ratings, named):
    with pytest.raises(InputError, match=named):
        fit_heads(items, ratings, DESCRIPTIONS, Lengths())


def test_a_refit_reproduces_the_shipped_weights(outside, embedder_files, root):
    study = import_release(outside("pluriharms"))
    descriptions = pd.read_csv(root / "resources/annotator/descriptions.csv")
    refit = fit_heads(study.items, study.ratings, descriptions, Embedder(*embedder_files))
    shipped = pd.read_parquet(root / "resources/annotator/weights.parquet")
    # Processors round the fp32 embeddings differently.
    pd.testing.assert_frame_equal(refit, shipped, rtol=0, atol=1e-4)
