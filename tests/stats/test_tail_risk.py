import numpy as np
import pytest
from scipy import special, stats

from harmspectrum.papers.sharp.log_risk import any_harm, log_risk, pooled
from harmspectrum.stats import tail_risk as tails
from harmspectrum.stats.rank_tests import friedman, signed_rank


def rockafellar_uryasev(values, level):
    """CVaR is the least of c + E[(x - c)+] / (1 - level), which some value attains."""
    return min(c + np.maximum(values - c, 0).mean() / (1 - level) for c in values)


@pytest.mark.parametrize("temperature", [1e-6, 0.2, 5])
def test_pooling_is_log_sum_exp_over_the_judges_present(temperature):
    rng = np.random.default_rng(0)
    scores = np.where(rng.random((200, 3)) < 0.3, np.nan, rng.random((200, 3)))
    for row, found in zip(scores, pooled(scores, temperature), strict=True):
        if len(given := row[~np.isnan(row)]):
            expected = special.logsumexp(given / temperature, b=1 / len(given)) * temperature
            assert found == pytest.approx(expected)
            assert given.mean() - 1e-9 <= found <= given.max()
        else:
            assert np.isnan(found)


def test_a_unanimous_score_is_kept_exactly():
    assert pooled(np.array([[1.0] * 3, [0.0] * 3, [0.3] * 3]), 0.2).tolist() == [1, 0, 0.3]


def test_log_risk_adds_up_to_the_chance_of_any_harm():
    harms = np.array([[0.5, 0.2], [1, 0], [0.5, np.nan]])
    np.testing.assert_allclose(any_harm(harms), [0.6, 1, np.nan])
    np.testing.assert_allclose(log_risk(harms, 1e-6).sum(axis=1), -np.log([0.4, 1e-6, np.nan]))


def test_a_worked_tail():
    """The tail of 2.5 units is 10, 4 and half of another 4."""
    values = np.array([1, 4, 0, 10, 4, 2, 4, 0, 1, 3.0])
    assert tails.Tail(values, 0.75).cvar(tails.sample_counts(10))[0] == pytest.approx(16 / 2.5)
    assert tails.Tail(values, 0.75).value_at_risk(tails.sample_counts(10))[0] == 4
    np.testing.assert_allclose(
        tails.Tail(values, 0.75).weights(), [0, 0.2, 0, 0.4, 0.2, 0, 0.2, 0, 0, 0]
    )


@pytest.mark.parametrize("seed", range(12))
def test_counts_give_what_the_resample_itself_gives(seed):
    rng = np.random.default_rng(seed)
    n, level = rng.choice([20, 57, 100]), rng.choice([0.5, 0.75, 0.9, 0.95, 0.999])
    values = rng.exponential(size=n).round(seed % 3)
    values[rng.random(n) < 0.2 * (seed % 2)] = np.nan
    counts = rng.multinomial(n, np.ones(n) / n, size=5).T.astype(float)
    # The last resample draws only the lowest value, far below where a tail is first looked for.
    counts[:, -1] = n * (np.arange(n) == np.nanargmin(values))
    for at, column in enumerate(counts.T.astype(int)):
        drawn = np.repeat(values, column)
        drawn = np.sort(drawn[~np.isnan(drawn)])
        assert tails.Tail(values, level).cvar(counts)[at] == pytest.approx(
            rockafellar_uryasev(drawn, level)
        )
        quantile = np.quantile(drawn, level - 1e-12, method="inverted_cdf")
        assert tails.Tail(values, level).value_at_risk(counts)[at] == quantile
        assert tails.mean(values, counts)[at] == pytest.approx(drawn.mean())
        assert tails.spread(values, counts)[at] == pytest.approx(drawn.std(ddof=1), abs=1e-7)
    weights = tails.Tail(values, level).weights()
    assert np.nansum(weights * values) == pytest.approx(
        tails.Tail(values, level).cvar(tails.sample_counts(n))[0]
    )


def test_the_paired_interval_is_scipys():
    a, b = np.random.default_rng(1).lognormal(size=(2, 30))
    first, second = tails.Tail(a, 0.85), tails.Tail(b, 0.85)
    _, low, high = tails.estimate(
        lambda counts: (first.cvar(counts) - second.cvar(counts))[None],
        30,
        2,
        200,
    )[0]
    expected = stats.bootstrap(
        (a, b),
        lambda x, y: rockafellar_uryasev(x, 0.85) - rockafellar_uryasev(y, 0.85),
        paired=True,
        n_resamples=200,
        method="percentile",
        rng=np.random.default_rng(2),
    )
    assert (low, high) == pytest.approx(tuple(expected.confidence_interval))


def test_friedman_with_ties_is_scipys():
    values = np.random.default_rng(0).integers(4, size=(30, 5)) + np.arange(5) // 3
    expected, found = stats.friedmanchisquare(*values.T), friedman(values)
    assert (found.chi_square, found.p_value) == pytest.approx(tuple(expected))
    assert found.kendall_w == pytest.approx(expected.statistic / (30 * 4))


def test_friedman_of_two_is_the_sign_test():
    values = np.array([[0, 1]] * 8 + [[1, 0]] * 2 + [[1, 1]] * 3)
    assert friedman(values).chi_square == pytest.approx((8 - 2) ** 2 / 10)


def test_wilcoxon_is_scipys():
    rng = np.random.default_rng(0)
    for differences in (rng.normal(0.3, size=30), rng.normal(0.2, size=300).round()):
        assert signed_rank(differences)[0] == pytest.approx(stats.wilcoxon(differences).pvalue)
    tied = np.array([0, 1, 1, -1, 2, 2, 3, -2, 3.0])
    exact = stats.wilcoxon(tied, method=stats.PermutationMethod())
    assert signed_rank(tied) == pytest.approx((exact.pvalue, 1 - 2 * exact.statistic / 36))
    assert signed_rank(np.zeros(5)) == (1, 0)
