"""What a risk study says of models that are the same, and of models that differ."""

import numpy as np
import pandas as pd
import pytest

import harmspectrum as hs
from harmspectrum.papers.sharp.comparisons import variance_shares
from harmspectrum.papers.sharp.words import reversed_pairs


def long(values, name):
    index = pd.MultiIndex.from_product(map(range, values.shape), names=["model", "item_id"])
    return pd.DataFrame({name: values.ravel()}, index).reset_index()


def study(log_risks):
    scores = long(-np.expm1(-log_risks), "harm")
    options = {"model": "model", "item": "item_id", "score": "harm", "scale": (0, 1)}
    return hs.risk(scores, **options, resamples=500)


def test_identical_models_are_not_told_apart():
    results = study(np.random.default_rng(0).lognormal(-1, 0.6, size=(20, 40)))
    uncorrected = (results["risk_pairs"]["cvar_p_value"] <= 0.05).sum()
    said = " ".join(results.findings)
    assert uncorrected > 0 and f"it would be {uncorrected}," in said
    assert "0 of 190 pairs of models can be told apart" in results.findings[2][:45]
    assert "that order may be chance" in said and "clearly disagree" not in said
    assert "has no interval" in said and said.count("not distinguishable from none") == 2
    assert results["risk_pairs"]["ci_low"].isna().all()
    assert results["risk_sensitivity"]["ci_low"].isna().all()


def test_a_planted_reversal_is_found():
    luck = np.random.default_rng(0).normal(size=(2, 600))
    said = " ".join(study(np.exp(luck * [[1], [0.1]] + [[-1.2], [0]])).findings)
    assert "1 of 1 pair of models can be told apart" in said
    assert "0 is safer than 1 on average, and riskier in the tail" in said


def test_a_reversal_that_passes_only_among_many_real_differences_is_not_claimed():
    pairs = pd.DataFrame({"mean_p_value": [0.02, *np.linspace(0.1, 1, 19)]}).assign(
        cvar_difference=1, mean_difference=-1, cvar_p_value=1e-4, cvar_q_value=1e-3
    )
    pairs["mean_q_value"] = pairs["mean_p_value"] * 1.2
    assert reversed_pairs(pairs).empty
    assert len(reversed_pairs(pairs.head(1))) == 1


@pytest.mark.parametrize("prompt_sd", [0, 1])
def test_variance_shares_are_the_mixed_models_and_not_what_noise_fits(prompt_sd):
    rng = np.random.default_rng(0)
    cells = long(rng.normal(size=(3, 400)) + prompt_sd * rng.normal(size=400), "log_risk")
    cells["log_risk"] += 0.5 * cells["model"]
    prompt = variance_shares(cells).set_index("source").loc["prompt"]
    variances = hs.fit_mixed(cells, "log_risk", groups=["model", "item_id"]).variances
    expected = variances["item_id"] / sum(variances.values())
    assert prompt["variance_share"] == pytest.approx(expected, abs=0.005)
    assert prompt["share"] > 0.25 and prompt["chance_share"] == 399 / 1199
    assert (prompt["p_value"] < 0.05) == bool(prompt_sd)
