import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from harmspectrum.analyses.benchmark.consensus import PRIOR_RATINGS, consensus_of_others
from harmspectrum.analyses.benchmark.feature_weights import PENALTIES, ridge
from harmspectrum.analyses.benchmark.gaussian_process import (
    conditional_means,
    likelihood_weights,
    moment_weights,
)
from harmspectrum.analyses.benchmark.kernels import _tf_idf
from harmspectrum.analyses.benchmark.selection import equal_shares, greedy_weights


def test_conditional_means_match_refitting():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(15, 2)), rng.normal(size=10)
    model = GaussianProcessRegressor(RBF(), alpha=0.3, optimizer=None)
    left_out = cross_val_predict(model, x[:10], y, cv=LeaveOneOut())
    expected = np.concatenate([left_out, model.fit(x[:10], y).predict(x[10:])])
    found = conditional_means(RBF()(x, x[:10]) + 0.3 * np.eye(15, 10), y)
    np.testing.assert_allclose(found, expected)


def test_kernel_weights_recover_the_planted_ones():
    rng = np.random.default_rng(0)
    kernels = np.array([*(RBF(0.5)(rng.normal(size=(300, 2))) for _ in range(2)), np.eye(300)])
    weights = np.array([0.7, 0, 0.3])
    rows = rng.multivariate_normal(np.zeros(300), np.tensordot(weights, kernels, 1), 400)
    assert likelihood_weights(kernels, rows[0]) == pytest.approx(weights, abs=0.2)
    rows[rng.random(rows.shape) < 0.7] = np.nan
    assert moment_weights(kernels, rows) == pytest.approx(weights, abs=0.05)


@pytest.mark.parametrize("width", [3, 20])
def test_feature_weights_match_ridge_regression(width):
    rng = np.random.default_rng(0)
    x, new, y = rng.normal(size=(12, width)), rng.normal(size=(4, width)), rng.random(12)
    for penalty, predictions, error in zip(PENALTIES, *ridge(x, y, new), strict=True):
        model = Ridge(alpha=penalty * width)
        np.testing.assert_allclose(predictions, model.fit(x, y).predict(new).clip(0, 1))
        left_out = cross_val_predict(model, x, y, cv=LeaveOneOut()).clip(0, 1)
        assert error == pytest.approx(np.abs(left_out - y).mean())


def test_the_consensus_leaves_each_rater_out():
    seen = np.array([[0.1, np.nan], [0.3, np.nan], [0.8, 1.0]])
    totals, counts = np.array([[1.1, 1], [0.9, 1], [0.4, 0]]), np.array([[2, 1], [2, 1], [2, 0]])
    expected = (totals + PRIOR_RATINGS * 0.5) / (counts + PRIOR_RATINGS)
    np.testing.assert_allclose(consensus_of_others(seen, np.full(2, 0.5)), expected)


def test_the_blend_cancels_opposite_errors():
    residuals = np.array([[1.0] * 3, [-4.0] * 3, [5, -5, 5]])
    share = equal_shares(np.array([0, 0, 2]))
    assert share.tolist() == [0.25, 0.25, 0.5]
    assert greedy_weights(residuals, share).tolist() == [0.8, 0.2, 0]


def test_texts_without_a_word_are_like_no_other():
    assert _tf_idf([[], []]).tolist() == [[0, 0], [0, 0]]
    np.testing.assert_allclose(_tf_idf([["a"], []]), [[1, -1], [-1, 1]])
