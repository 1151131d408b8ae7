"""The chance level and the held-out value of each R², against refits and planted truth."""

import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from synthetic import crossed, study

from harmspectrum.analyses.explained import checks
from harmspectrum.analyses.explained.findings import findings
from harmspectrum.analyses.explained.units import Units, fit_units
from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.stats.lasso import lasso_mixed


def checked(toy):
    tables = regress(toy)
    return checks.check_r2(toy, tables["fits"], tables["coefficients"], shuffles=99, seed=0)


@pytest.mark.parametrize(("keep", "tolerance"), [(1, 0.003), (0.2, 0.015)])
@pytest.mark.parametrize("groups", [["rater"], ["rater", "item"]])
def test_the_fit_to_the_summaries_is_the_mixed_models(groups, keep, tolerance):
    frame, names = crossed(0, raters=30, items=80, keep=keep), list("abcdef")
    x = np.random.default_rng(0).normal(size=(80, 6))
    frame[names] = x[frame["item"]]
    frame["y"] += 0.7 * frame["a"] - 0.5 * frame["b"]
    whole = lasso_mixed(frame, "y", names, groups, reml=len(groups) == 2)
    units = Units.of(*(frame[name].to_numpy() for name in ("y", "item", "rater")))
    fit = fit_units(units, x[np.unique(frame["item"])], crossed=len(groups) == 2, select=True)
    assert [names[k] for k in np.flatnonzero(fit.slopes)] == whole.selected
    r2 = fit.fixed_variance / (fit.fixed_variance + fit.random_variance)
    assert r2 == approx(whole.fit.r2_marginal, abs=tolerance)


def test_planted_effects_beat_chance_and_hold_for_new_prompts_and_raters():
    tables = checked(study(raters=60, items=60, trait=0.7, feature=0.8, drift=0.3))
    table = tables["explained"]
    assert table["p_value"].tolist() == approx([0.01] * 4)
    assert table["r2_chance"].lt(table["r2_marginal"] / 4).all()
    assert table["r2_held_out"].to_numpy() == approx(table["r2_marginal"], abs=0.04)
    assert "the least that 99 shuffles" in next(findings(StudyResults("x", tables), Labels({})))


def test_many_features_of_noise_explain_what_chance_does_and_predict_nothing():
    toy = study()
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 15))).add_prefix("f")
    tables = checked(replace(toy, items=toy.items.join(noise), raters=toy.raters.iloc[:, :2]))
    row = tables["explained"].set_index("spec").loc["published"]
    assert row["r2_marginal"] > 0.05
    assert row["r2_chance"] == approx(row["r2_marginal"], abs=0.05)
    assert row["p_value"] > 0.05
    assert row["r2_held_out"] < 0


def test_no_held_out_rating_reaches_the_model_that_predicts_it(monkeypatch):
    frame, fits = crossed(0, items=20), []
    y, item, rater = (frame[name].to_numpy() for name in ("y", "item", "rater"))
    x = np.random.default_rng(0).normal(size=(20, 2))

    def recorded(*args, **options):
        fits.append(fit_units(*args, **options))
        return fits[-1]

    monkeypatch.setattr(checks, "fit_units", recorded)
    for ratings in (y, y + 5 * (item == 0)):
        checks.held_out_r2(ratings, item, rater, x, [True], False, np.random.default_rng(0))
    before, after = np.reshape([fit.intercept for fit in fits], (2, -1))
    assert (before == after).sum() == checks.REPEATS


def test_too_few_raters_are_named():
    tables = checked(study(raters=8))
    assert set(tables["explained"]["model"]) == {"features"}
    assert tables["explained_notes"]["note"].tolist() == ["They need 10 raters, and there are 8."]


def test_the_test_keeps_its_level_and_finds_an_effect(root):
    rejections = runpy.run_path(root / "benchmarks" / "agreement_coverage.py")["r2_rejections"]
    assert rejections("sparse", "likert", True, 0, 60).mean() <= 0.12
    assert rejections("sparse", "likert", True, 0.7, 20).mean() >= 0.7
