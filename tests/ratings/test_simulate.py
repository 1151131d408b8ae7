import numpy as np
import pandas as pd
import pytest
from pytest import approx
from synthetic import items

from harmspectrum import InputError, fit_mixed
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
