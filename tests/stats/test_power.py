import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from statsmodels.stats.power import TTestIndPower
from synthetic import crossed

from harmspectrum import fit_mixed
from harmspectrum.stats.power import Noise, power


def test_a_trait_is_a_t_test_on_the_raters_means():
    # Two groups of 30, a standardised indicator apart.
    gap = 0.2 * 2 * np.sqrt(59 / 60)
    theirs = TTestIndPower().power(gap / np.sqrt(0.25 + 1 / 10), nobs1=30, alpha=0.05)
    assert power(0.2, Noise(0.25, None, 1), raters=60, items=10) == approx(theirs, abs=1e-3)
    assert power(0.2, Noise(0.25, None, 1), 60, 500, items_per_rater=10) == approx(theirs, abs=1e-3)


def test_no_effect_is_found_at_the_level_and_a_huge_one_always():
    assert power(0, Noise(0.1, 0.1, 1), 50, 50) == approx(0.05)
    assert power(5, Noise(0.1, 0.1, 1), 50_000, 50_000) == 1


@pytest.mark.parametrize("term", ["feature", "trait:feature"])
def test_power_matches_simulation(term):
    found = []
    for seed in range(150):
        frame, rng = crossed(seed, raters=24, items=20, keep=1), np.random.default_rng([seed, 1])
        trait, feature = (
            (frame[name] - frame[name].mean()) / frame.groupby(unit)[name].first().std()
            for name, unit in [("trait", "rater"), ("feature", "item")]
        )
        y, slopes = frame["y"] - 0.5 * frame["x"], None
        if term == "feature":
            y += 0.4 * feature
        else:
            by_rater, by_item = (
                rng.normal(size=24)[frame["rater"]],
                rng.normal(size=20)[frame["item"]],
            )
            y += 0.22 * trait * feature + 0.3 * by_rater * feature + 0.3 * by_item * trait
            slopes = {"rater": ["feature"], "item": ["trait"]}
        frame = frame.assign(y=y, trait=trait, feature=feature)
        fit = fit_mixed(
            frame, "y", ["trait", "feature", "trait:feature"], ["rater", "item"], slopes=slopes
        )
        found.append(fit.coefficients.at[term, "p_value"] < 0.05)
    effect, noise = (
        (0.4, Noise(None, 0.64, 1)) if term == "feature" else (0.22, Noise(0.09, 0.09, 1))
    )
    assert np.mean(found) == approx(power(effect, noise, 24, 20), abs=0.1)


def test_a_sparse_design_matches_generalised_least_squares():
    """Each of 60 raters rates 3 items, and each item has one rating."""
    noise, x = Noise(None, 0.3, 0.3, other=0.6), np.random.default_rng(0).normal(size=(400, 60, 3))
    weights = np.linalg.inv(0.6 * np.eye(3) + 0.6)
    error = np.einsum("nra,ab,nrb->n", x, weights, x).mean() ** -0.5
    assert power(0.15, noise, 60, 180, items_per_rater=3) == approx(
        norm.cdf(0.15 / error - 1.96), abs=0.02
    )
    assert power(0.15, noise, 60, 5000, items_per_rater=3) == power(0.15, noise, 60, 180, 3)
