import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from synthetic import items

from harmspectrum import InputError, fit_mixed
from harmspectrum.analyses.recovery.words import planted_effects
from harmspectrum.analyses.regressions.predictors import predictors
from harmspectrum.ratings.settings import SimulatedPanel
from harmspectrum.ratings.simulate import simulate_panel


def simulate(seed=0, **changes):
    return simulate_panel(items(150), **{**SimulatedPanel().model_dump(), **changes}, seed=seed)


def test_the_panel_has_the_variances_and_the_unsure_rate_of_the_real_data():
    study, _ = simulate()
    fit = fit_mixed(study.answers(), "rating", groups=["rater_id", "item_id"])
    assert fit.variances == approx(
        {"item_id": 0.0584, "rater_id": 0.0191, "residual": 0.0638}, rel=0.08
    )
    assert study.ratings["status"].eq("unsure").mean() == approx(275 / 15_000, abs=0.004)
    assert study.simulated
    assert study.ratings.groupby("rater_id")["position"].nunique().eq(150).all()


def test_planted_effects_are_the_true_ones_on_average():
    estimates = []
    for seed in range(30):
        study, planted = simulate(seed)
        truth = planted[~planted["kind"].isin(["variance"]) & planted["term"].ne("harm_level")]
        data = predictors(study)
        fit = fit_mixed(data.frame, "rating", list(truth["term"]), ["rater", "item"])
        estimates.append(fit.coefficients["estimate"].drop("intercept") * data.rating_sd)
    estimates = pd.DataFrame(estimates)
    bias = estimates.mean().to_numpy() - truth["planted"].to_numpy()
    assert (abs(bias) < 3.5 * estimates.sem().to_numpy()).all()


def test_clipping_does_not_shrink_an_interaction_with_a_skewed_feature():
    """The few prompts that are high on the feature sit at the top of the scale."""
    prompts = items(150)
    prompts["action_Child_Harm"] = np.random.default_rng(0).exponential(size=150) ** 1.5
    feature, slopes = stats.zscore(prompts["action_Child_Harm"], ddof=1), []
    for seed in range(20):
        study, _ = simulate_panel(prompts, **SimulatedPanel(unsure=0).model_dump(), seed=seed)
        product = np.outer(study.raters["trait_c"], feature).ravel()
        slopes.append(stats.linregress(product, study.ratings["rating"]).slope)
    # The mean of the slopes has a standard error of about 0.0004.
    assert np.mean(slopes) == approx(0.02, abs=0.0012)


def test_an_effect_is_found_only_if_its_whole_interval_has_the_planted_sign():
    rows = [(0.1, 0.02, 0.08), (-0.1, -0.2, -0.05), (0.1, -0.01, 0.2), (0.1, -0.2, -0.1)]
    rows.append((0.1, np.nan, np.nan))
    recovery = pd.DataFrame(rows, columns=["planted", "ci_low", "ci_high"]).assign(kind="traits")
    assert planted_effects(recovery)["found"].tolist() == [True, True, False, False, False]


def test_the_seed_decides_the_ratings():
    first, again, other = (simulate(seed)[0].ratings["rating"] for seed in (1, 1, 2))
    assert np.array_equal(first, again, equal_nan=True)
    assert not np.array_equal(first, other, equal_nan=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"effects": {"action_Privcy": 0.1}}, "Did you mean 'action_Privacy'"),
        ({"effects": {"trait_a": 0.3}}, "more than rate.variances.rater"),
        ({"variances": {"item": 0.06, "rater": 0.02, "residual": 0.3}}, "must lie between"),
        ({"variances": {"item": 0.5, "rater": 0.02, "residual": 0.06}}, "too large"),
    ],
)
def test_an_impossible_panel_is_explained(changes, message):
    with pytest.raises(InputError, match=message):
        simulate(**changes)
