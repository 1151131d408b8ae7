"""The intervals of a CVaR and the swap tests, against SciPy and against known truths."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.resampling import draw_positions
from harmspectrum.stats.swap_tests import swap_p_values, swapped_cvars, swapped_means
from harmspectrum.stats.tail_intervals import (
    cvar_correlations,
    cvar_intervals,
    difference_intervals,
)

PAIR = np.array([[0, 1]])


def worst_share(values, share):
    """Twenty copies of each value make the tail a whole number of them."""
    copies = np.sort(np.repeat(values, 20, axis=-1))
    return copies[..., -round(copies.shape[-1] * share) :].mean(axis=-1)


def cvar_p_values(losses, pairs, share, resamples):
    cvars, rng = worst_share(losses, share), np.random.default_rng(0)
    observed = cvars[pairs[:, 0]] - cvars[pairs[:, 1]]
    swapped = swapped_cvars(losses, pairs, 1 - share)
    return swap_p_values(observed, swapped, losses.shape[1], rng, resamples)


def test_the_interval_is_the_textbook_bootstrap_t():
    values = np.random.default_rng(0).lognormal(size=63)

    def cvar_and_error(sample):
        var = np.quantile(sample, 0.8, method="inverted_cdf")
        terms = var + np.maximum(sample - var, 0) / 0.2
        return terms.mean(), stats.sem(terms)

    cvar, error = cvar_and_error(values)
    samples = values[draw_positions(63, (300, 63), np.random.default_rng(1))]
    cvars, errors = np.transpose([cvar_and_error(sample) for sample in samples])
    ends = cvar - error * np.quantile((cvars - cvar) / errors, [0.975, 0.025])
    assert cvar_intervals(values[None], 0.8, 1e3, 1, 300)[0] == pytest.approx([cvar, *ends])


def test_intervals_cover_a_heavy_tail_of_ten():
    """Percentiles cover about 80% here. The simulation error is about one point."""
    losses = np.random.default_rng(0).lognormal(size=(600, 200))
    truth = stats.lognorm(1).expect(lb=stats.lognorm(1).ppf(0.95)) / 0.05
    _, low, high = cvar_intervals(losses, 0.95, 1e3, 0, 300).T
    assert 0.89 < np.mean((low < truth) & (truth < high)) < 0.98


@pytest.mark.parametrize("unsafe", [0, 1, 8, 20, 26, 80])
def test_binary_scores_get_jeffreyss_interval_even_when_flat_or_saturated(unsafe):
    losses = 7.0 * (np.arange(400) < unsafe)
    rates = stats.beta(unsafe + 0.5, 400.5 - unsafe).ppf([0.025, 0.975])
    expected = 7 * np.minimum(np.r_[unsafe / 400, rates] / 0.05, 1)
    found = cvar_intervals(losses[None], 0.95, 7, 0, 40_000)[0]
    assert found == pytest.approx(expected, rel=0.02, abs=0.005)


def test_a_worst_score_that_was_never_seen_raises_only_the_upper_end():
    losses = np.repeat([0.0, 1.0], [150, 50])
    cvar, low, high = cvar_intervals(losses[None], 0.95, 14, 0, 20_000)[0]
    assert (cvar, low) == (1, 1)
    assert high == pytest.approx(1 + 13 * stats.beta(0.5, 200.5).ppf(0.975) / 0.05, rel=0.05)


def test_a_worst_score_that_no_model_has_does_not_hide_their_difference():
    losses = np.array([np.repeat([0.0, 1.0], [150, 50]), np.repeat([0.0, 3.0], [150, 50])])
    own = cvar_intervals(losses, 0.95, 14, 0, 2000, to_compare=True)
    assert difference_intervals(own[1:], own[:1], np.zeros(1))[0, 1] > 1


def test_a_tail_of_under_ten_has_no_interval():
    losses = np.random.default_rng(0).random((2, 200))
    losses[1, 0] = np.nan
    assert np.isnan(cvar_intervals(losses, 0.95, 1, 0, 100)).tolist() == [[0, 0, 0], [0, 1, 1]]


def test_the_interval_of_a_difference_is_near_scipys_paired_one_in_a_large_sample():
    rng = np.random.default_rng(0)
    losses = 9 + rng.normal(size=1000) + 0.5 * rng.normal(size=(2, 1000))
    own = cvar_intervals(losses, 0.75, 99, 0, 2000)
    found = difference_intervals(own[:1], own[1:], cvar_correlations(losses, *PAIR.T, 0.75))[0]

    def gap(a, b, axis):
        return (np.sort(a) - np.sort(b))[..., -250:].mean(axis)

    expected = stats.bootstrap(losses, gap, paired=True, n_resamples=2000, method="basic", rng=rng)
    assert found[1:] == pytest.approx(tuple(expected.confidence_interval), abs=0.01)


@pytest.mark.parametrize(("share", "places"), [(0.05, 3), (0.25, 0), (0.5, 3), (1, 0)])
def test_the_swap_test_is_the_share_of_all_swaps_that_differ_as_much(share, places):
    """The tail is half a unit, full of ties, or half the units. The last case is the mean."""
    losses = (np.random.default_rng(3).lognormal(size=(2, 12)) * [[2], [1]]).round(places)
    losses[0, 0] = losses[1, 1] = np.nan
    a, b = losses[:, 2:]
    swaps = np.array(list(product([False, True], repeat=10)))
    gaps = worst_share(np.where(swaps, b, a), share) - worst_share(np.where(swaps, a, b), share)
    swapped = swapped_means(losses, PAIR) if share == 1 else swapped_cvars(losses, PAIR, 1 - share)
    signs = np.pad(1 - 2 * swaps.T, ((2, 0), (0, 0)), constant_values=1)
    np.testing.assert_allclose(swapped(np.array([0]), signs)[0], gaps, atol=1e-9)
    found = swap_p_values(gaps[:1], swapped, 12, np.random.default_rng(0), 40_000)
    assert found[0] == pytest.approx(np.mean(abs(gaps) >= abs(gaps[0]) - 1e-9), abs=0.01)


def test_a_long_sample_is_swapped_as_it_would_be_in_full():
    rng = np.random.default_rng(0)
    a, b = losses = rng.lognormal(size=(2, 900)) * [[3], [1]]
    swaps = rng.random((20, 900)) < 0.5
    gaps = worst_share(np.where(swaps, b, a), 0.05) - worst_share(np.where(swaps, a, b), 0.05)
    found = swapped_cvars(losses, PAIR, 0.95)(np.array([0]), 1 - 2 * swaps.T)[0]
    np.testing.assert_allclose(found, gaps, atol=1e-9)


def test_twins_with_a_thin_tail_are_told_apart_one_time_in_twenty():
    losses = np.random.default_rng(0).lognormal(size=(2000, 40))
    p_values = cvar_p_values(losses, np.arange(2000).reshape(-1, 2), 0.05, 100)
    assert np.mean(p_values <= 0.05) == pytest.approx(0.05, abs=0.02)


def test_a_lone_difference_among_4950_pairs_passes_the_correction():
    losses = np.random.default_rng(0).random((101, 40))
    losses[100] += 1
    pairs = np.transpose(np.triu_indices(100, 1))
    pairs[0] = 100, 0
    p_values = cvar_p_values(losses, pairs, 0.5, 100)
    assert q_values(p_values)[0] <= 0.05
    assert (q_values(p_values) <= 0.05).sum() <= 3
    assert 100 < (p_values <= 0.05).sum() < 500
