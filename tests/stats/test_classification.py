import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from harmspectrum.stats.nested_ridge import PENALTIES, nested_ridge
from harmspectrum.stats.ratios import ratio
from harmspectrum.stats.resampling import resampled_totals, summary


def mean_interval(values, clusters, seed=0, resamples=4000):
    columns = np.column_stack([values, np.ones(len(values))])
    return summary(
        ratio(*resampled_totals(columns, clusters, np.random.default_rng(seed), resamples).T)
    )


def test_the_interval_matches_scipy_on_whole_clusters():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 8, 80)
    clusters = np.repeat(np.arange(80), sizes)
    hits = rng.random(len(clusters)) < rng.beta(0.5, 0.5, 80)[clusters]
    expected = stats.bootstrap(
        (np.bincount(clusters, hits), sizes),
        lambda above, below, axis: above.sum(axis) / below.sum(axis),
        paired=True,
        method="percentile",
        rng=rng,
    ).confidence_interval
    assert mean_interval(hits, clusters) == pytest.approx((hits.mean(), *expected), abs=0.008)


def test_copies_within_a_cluster_do_not_narrow_the_interval():
    hits, clusters = np.random.default_rng(1).random(50) < 0.6, np.arange(50)
    copied = mean_interval(np.tile(hits, 5), np.tile(clusters, 5), resamples=250)
    assert copied == pytest.approx(mean_interval(hits, clusters, resamples=250))


def test_one_cluster_has_no_interval_and_none_has_no_estimate():
    value, *ends = mean_interval(np.array([1, 0]), np.array([7, 7]))
    assert value == 0.5 and np.isnan(ends).all()
    assert np.isnan(mean_interval(np.array([]), np.array([]))).all()


@pytest.mark.parametrize("intercept", [True, False])
def test_nested_ridge_matches_scikit_learn(intercept):
    rng = np.random.default_rng(2)
    x, folds, usable = rng.normal(1, 1, (90, 12)), np.arange(90) % 3, rng.random(90) < 0.8
    y = np.column_stack([x[:, 0] + rng.normal(2, 0.3, 90), rng.normal(size=90)])
    for held_out, scores in nested_ridge(x, y, folds, usable, intercept=intercept):
        train = usable & ~held_out
        for target, ours in zip(y.T, scores.T, strict=True):
            models = [Ridge(penalty, fit_intercept=intercept) for penalty in PENALTIES]
            inner = [
                cross_val_predict(model, x[train], target[train], cv=PredefinedSplit(folds[train]))
                for model in models
            ]
            best = np.argmin([np.square(each - target[train]).sum() for each in inner])
            fitted = models[best].fit(x[train], target[train])
            assert ours[train] == pytest.approx(inner[best])
            assert ours[held_out] == pytest.approx(fitted.predict(x[held_out]))
