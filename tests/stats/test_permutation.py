import numpy as np
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from harmspectrum.stats.permutation import among_units, t_statistics, within_units


def test_t_statistics_match_statsmodels():
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(30, 3)), rng.normal(size=30), rng.random(30)
    assert t_statistics(x, y, weights) == approx(
        sm.WLS(y, sm.add_constant(x), weights).fit().tvalues[1:]
    )


def test_p_matches_the_exact_permutation_distribution():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(2, 7))
    exact = stats.permutation_test(
        (x,),
        lambda x: abs(np.corrcoef(x, y)[0, 1]),
        permutation_type="pairings",
        alternative="greater",
    )
    assert among_units(x[:, None], y, np.ones(7), rng, 4000) == approx([exact.pvalue], abs=0.025)


def test_a_strong_effect_gets_the_smallest_p_there_is():
    x = np.arange(30.0)
    assert among_units(x[:, None], x + np.sin(x), np.ones(30), np.random.default_rng(0), 99) == [
        0.01
    ]


def test_shuffling_within_units_ignores_differences_between_them():
    rng = np.random.default_rng(2)
    units = np.repeat(np.arange(20), 10)
    noise, other = rng.normal(size=(2, 200))
    assert within_units(units + noise, units + other, units, rng, 199) > 0.05
    assert within_units(units + noise, noise + other, units, rng, 199) == 0.005
