import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from synthetic import crossed

from harmspectrum.analyses.agreement.measures import level_trends
from harmspectrum.stats.correlation import spearman
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.fixed_effects import two_way_shares
from harmspectrum.stats.resampling import resampled_totals, summary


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
    totals = resampled_totals(x[:, None], np.arange(400), np.random.default_rng(1), 4000)
    interval = summary(totals[:, 0] / 400)[1:]
    assert interval == approx(stats.norm.interval(0.95, x.mean(), stats.sem(x)), abs=0.01)
