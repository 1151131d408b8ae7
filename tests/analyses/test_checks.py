"""The checks on a finding, against planted truth."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from synthetic import study

from harmspectrum import fit_mixed
from harmspectrum.analyses.agreement.measures import measure_agreement
from harmspectrum.analyses.audit.calibration import false_positive_rates
from harmspectrum.analyses.audit.power import power_analysis
from harmspectrum.analyses.audit.stability import selection_stability
from harmspectrum.analyses.order.effects import order_effects
from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.analyses.regressions.predictors import predictors
from harmspectrum.analyses.robustness.checks import check_terms
from harmspectrum.stats.power import Noise, power


@pytest.fixture(scope="module")
def planted():
    return study(trait=0.6, feature=0.8, product=0.5, drift=1, spread=0.4)


@pytest.fixture(scope="module")
def fitted(planted):
    tables = regress(planted)
    return tables["fits"], tables["coefficients"]


def test_a_kept_product_has_its_slopes_spec_and_a_default_test_with_no_selection(planted, fitted):
    rows = fitted[1].query("term == 'age:gore'").set_index("spec")
    assert rows.index.tolist() == ["published", "crossed", "slopes", "gaussian_score"]
    assert rows["is_default"].tolist() == [False, False, False, True]
    assert rows["after_selection"].tolist() == [True, True, True, False]
    assert rows.at["slopes", "std_error"] > 2 * rows.at["crossed", "std_error"]
    direct = fit_mixed(
        predictors(planted).frame,
        "rating",
        ["age", "iq", "gore", "position", "age:gore"],
        ["rater", "item"],
        slopes={"rater": ["gore"], "item": ["age"]},
    )
    assert rows.at["slopes", "p_value"] == approx(
        direct.coefficients.at["age:gore", "p_value"], rel=1e-2
    )
    assert rows.at["slopes", "q_value"] == approx(4 * rows.at["slopes", "p_value"], rel=1e-9)


def test_permutation_tests_find_what_was_planted_and_agree_with_the_default_test(planted, fitted):
    table = check_terms(planted, *fitted, shuffles=999, seed=0).set_index("term")
    assert table.loc[["age", "gore", "position", "age:gore"], "p_permutation"].max() < 0.005
    assert table.at["iq", "p_permutation"] == approx(table.at["iq", "p_value"], abs=0.05)
    assert not table[["p_published", "p_crossed", "p_value", "q_value"]].isna().any(axis=None)
    assert table["after_selection"].to_dict() == {
        term: term not in ("age", "iq") for term in table.index
    }


def test_the_default_tests_keep_their_level_and_the_published_specs_do_not(planted, fitted):
    table = false_positive_rates(planted, fitted[1], runs=80, seed=0, workers=2)
    rate = table.set_index(["family", "spec"])["rate"]
    assert rate.drop("published", level="spec").max() < 0.11
    assert rate.drop("published", level="spec").mean() == approx(0.05, abs=0.025)
    assert rate.xs("published", level="spec").min() > 0.2


def test_planted_terms_are_stable_whatever_the_number_of_workers(planted):
    one, two = (selection_stability(planted, resamples=6, seed=0, workers=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one, two)
    share = one.query("spec == 'crossed'").set_index("term")["kept_share"]
    assert share[["gore", "position", "age:gore"]].eq(1).all()
    assert share[["wit", "iq:wit"]].max() < 0.5


def test_a_planted_drift_is_recovered(planted):
    drift = order_effects(planted)["order_effects"].set_index("outcome").loc["rating"]
    assert 0 < drift["ci_low"] < 1 / 40 < drift["ci_high"]
    assert order_effects(study())["order_effects"]["q_value"].min() > 0.05


def test_growing_noise_shows_as_distance_from_the_others():
    tiring = study(1)
    ratings = tiring.ratings
    ratings["rating"] += (
        np.random.default_rng(0).normal(size=len(ratings)) * ratings["position"] / 400
    )
    distance = order_effects(tiring)["order_effects"].set_index("outcome").loc["distance"]
    assert distance["ci_low"] > 0


def test_the_number_of_raters_needed_is_the_least_that_reaches_the_target(planted, fitted):
    sizes = power_analysis(planted, *fitted, effects=[0.1], target=0.8)["sample_sizes"].set_index(
        "kind"
    )
    null = fitted[0].set_index(["model", "spec"]).loc["null", "crossed"]
    noise, needed = (
        Noise(null["variance_rater"], None, null["variance_residual"]),
        sizes.at["trait", "raters_needed"],
    )
    assert power(0.1, noise, needed - 1, 30) < 0.8 <= power(0.1, noise, needed, 30)
    assert np.isnan(sizes.at["trait", "items_needed"])


def test_the_most_contested_item_is_the_one_that_splits_the_raters():
    split = study()
    rows = split.ratings["item_id"] == "i007"
    split.ratings.loc[rows, "rating"] = [0, 1] * 20
    top = measure_agreement(split, resamples=100, seed=0)["contested"].iloc[0]
    assert (top["item_id"], top["bin_0"], top["bin_9"], top["entropy"]) == ("i007", 20, 20, 1)
