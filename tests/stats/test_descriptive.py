import krippendorff
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from synthetic import crossed

from harmspectrum import fit_mixed
from harmspectrum.analyses.agreement.measures import level_trends
from harmspectrum.stats.agreement import intraclass, krippendorff_alpha
from harmspectrum.stats.correlation import spearman
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.fixed_effects import two_way_shares
from harmspectrum.stats.resampling import percentile_interval


@pytest.mark.parametrize("seed", range(5))
def test_alpha_matches_the_krippendorff_package(seed):
    frame = crossed(seed, raters=6, items=30, keep=0.4).round({"y": 0})
    table = frame.pivot(index="rater", columns="item", values="y").to_numpy()
    by_item = frame.groupby("item")["y"].agg(["size", "mean", "var"]).to_numpy().T
    assert 1 in by_item[0]
    assert krippendorff_alpha(*by_item) == approx(
        krippendorff.alpha(table, level_of_measurement="interval")
    )


def test_icc_matches_shrout_and_fleiss():
    table = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    frame = (
        pd.DataFrame(table).rename_axis(index="item", columns="rater").stack().reset_index(name="y")
    )
    variances = fit_mixed(frame, "y", groups=["rater", "item"]).variances
    single, mean = intraclass(variances, np.full(6, 4), n_raters=4)
    assert single == approx((0.290, 0.019, 0.761), abs=1e-3)
    assert mean == approx((0.620, 0.071, 0.927), abs=1e-3)


def test_icc_interval_covers_the_truth_with_missing_cells():
    truth, covered = 0.64 / (0.64 + 0.25 + 1), 0
    for seed in range(200):
        frame = crossed(seed, raters=30, items=40, keep=0.3)
        variances = fit_mixed(frame, "y", ["x"], ["rater", "item"]).variances
        single, _ = intraclass(variances, frame["item"].value_counts().to_numpy(), 30)
        covered += single.ci_low < truth < single.ci_high
    assert 180 <= covered <= 198


@pytest.mark.parametrize("keep", [0.15, 0.6, 1])
def test_shares_match_least_squares(keep):
    frame = crossed(0, 30, 25, keep)
    item, rater, both = (
        smf.ols(f"y ~ {terms}", frame).fit().rsquared
        for terms in ("C(item)", "C(rater)", "C(item) + C(rater)")
    )
    shares = two_way_shares(frame["y"].to_numpy(), dict(frame[["item", "rater"]]))
    expected = {"item": both - rater, "rater": both - item, "shared": item + rater - both}
    assert shares == approx({**expected, "residual": 1 - both}, abs=1e-9)


def test_spearman_is_the_correlation_of_mean_ranks():
    x, y = np.random.default_rng(0).integers(0, 6, (2, 50)).astype(float)
    assert spearman(x, y) == approx(pd.Series(x).rank().corr(pd.Series(y).rank()))
    assert np.isnan(spearman(x, np.ones(50)))


@pytest.mark.parametrize("origin", [0, 1e6])
def test_trends_match_numpy_wherever_the_levels_start(origin):
    x, y = np.random.default_rng(0).integers(0, 6, (2, 50)).astype(float)
    summary = pd.DataFrame({"harm_level": origin + x, "mean": y, "variance": y, "entropy": y})
    fitted = [np.polyval(np.polyfit(x, y, degree), x) for degree in (1, 2, 2)]
    assert list(level_trends(summary)["r2"]) == approx([each.var() / y.var() for each in fitted])


def test_q_values_match_scipy_and_count_unrun_tests():
    p = np.random.default_rng(0).random(30) ** 4
    assert q_values(p) == approx(stats.false_discovery_control(p))
    assert q_values(p, 70) == approx(stats.false_discovery_control([*p, *[1] * 70])[:30])


def test_the_bootstrap_interval_of_a_mean_is_near_the_normal_one():
    x = np.random.default_rng(0).normal(size=400)
    interval = percentile_interval(lambda rows: x[rows].mean(), 400, np.random.default_rng(1), 4000)
    assert interval == approx(stats.norm.interval(0.95, x.mean(), stats.sem(x)), abs=0.01)
