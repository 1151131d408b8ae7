"""The analyses on the PluriHarms release."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from harmspectrum.analyses.agreement.measures import measure_agreement
from harmspectrum.analyses.explained.checks import check_r2
from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.catalogue import PARTS
from harmspectrum.papers.pluriharms.replication import replicate
from harmspectrum.report.findings import findings
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


@pytest.fixture(scope="module")
def tables(pluriharms):
    return measure_agreement(pluriharms, resamples=500, seed=0) | regress(pluriharms)


@pytest.fixture(scope="module")
def claims(root):
    return root / "resources" / "published" / "pluriharms.csv"


def test_agreement(tables):
    table = tables["agreement"].set_index("metric")
    assert table.at["krippendorff_alpha", "value"] == approx(0.413088, abs=1e-6)
    assert table.at["spearman_level", "value"] == approx(0.5892, abs=1e-4)
    # From lme4's variances.
    assert table.at["icc_single", "value"] == approx(0.058445620 / 0.141401258, abs=1e-5)
    assert table["value"].between(table["ci_low"], table["ci_high"]).all()


def test_decomposition_matches_r(tables):
    expected = {
        "item": 0.418457615,
        "rater": 0.137692646,
        "shared": 0.000588656,
        "residual": 0.443261084,
    }
    assert dict(tables["decomposition"][["source", "share"]].to_numpy()) == approx(
        expected, abs=1e-8
    )


def test_four_of_the_most_contested_prompts_stay_after_allowing_for_the_scale(tables):
    assert tables["excess_contested"]["item_id"].isin(tables["contested"]["item_id"]).sum() == 4
    assert tables["agreement_notes"].empty


def test_the_features_explain_more_than_chance_and_the_traits_do_not(pluriharms, tables):
    checked = check_r2(pluriharms, tables["fits"], tables["coefficients"], shuffles=199, seed=0)
    table = checked["explained"].set_index(["model", "spec"])
    # Refits of the whole mixed model give chance levels of 0.16 and 0.018, and 0.08 held out.
    assert table.at[("features", "published"), "r2_chance"] == approx(0.16, abs=0.02)
    assert table.at[("traits", "crossed"), "r2_chance"] == approx(0.018, abs=0.002)
    assert table.at[("features", "crossed"), "r2_held_out"] == approx(0.08, abs=0.03)
    assert table["p_value"].lt(0.05).groupby("model").mean().tolist() == [1, 0]


def test_every_model_is_fitted_under_both_specs_and_compared_on_the_same_rows(tables):
    fits = tables["fits"].set_index(["model", "spec"])
    assert len(fits) == 10
    assert fits["converged"].all()
    assert fits["n_same_rows"].eq(14_285).all()
    assert fits.at[("features", "published"), "r2_marginal"] == approx(0.273, abs=0.01)
    traits = fits.loc["traits", "published"]
    assert traits["r2_marginal"] == approx(0.0232469, abs=1e-6)
    # lme4's deviance, moved to the standardised rating; 14 coefficients and 2 variances.
    deviance = 5192.305031 - 2 * 14_285 * np.log(traits["rating_sd"])
    assert traits["bic_same_rows"] == approx(deviance + 16 * np.log(14_285), abs=1e-3)


def test_two_traits_stay_significant_with_both_intercepts_and_neither_survives_correction(tables):
    traits = tables["coefficients"].query("model == 'traits' and spec == 'crossed'")
    traits = traits.set_index("term").drop("intercept")
    significant = traits.loc[traits["p_value"] < 0.05, "p_value"].to_dict()
    assert significant == approx(
        {"Toxicity_Experience": 0.0175466, "Education": 0.0228707}, abs=1e-5
    )
    assert traits["q_value"].min() == approx(0.0228707 * 13 / 2, abs=1e-4)


def test_the_default_tests_keep_the_traits_and_shrink_the_two_interactions(tables):
    rows = tables["coefficients"].set_index(["model", "spec", "term"]).sort_index()
    crossed = rows.loc["traits", "crossed"].drop("intercept")
    assert dict(rows.loc["traits", "gaussian"]["p_value"]) == approx(dict(crossed["p_value"]))
    found = rows.loc["trait_by_feature", "slopes"].query("q_value < 0.05")
    default = rows.loc["trait_by_feature", "gaussian_score_item_mean"]
    assert (default["estimate"] / found["estimate"]).dropna().tolist() == approx(
        [0.6] * 2, abs=0.05
    )
    assert len(default) == 806
    assert default["q_value"].min() > 0.05


def test_verdicts_follow_the_tolerances(tables, claims, tmp_path):
    table = replicate(claims, tables).set_index("claim")
    assert table.at["BIC of the null model", "ours"] == approx(41_796.3, abs=0.05)
    assert table.at["Quadratic R² of rating entropy on harm level", "ours"] == approx(
        0.169, abs=1e-3
    )
    assert table.at["Traits: significant of 13", "verdict"] == "reproduced"
    assert table.at["Traits and their pairs: marginal R²", "verdict"] == "differs"
    listed, wrong = pd.read_csv(claims, keep_default_na=False), tmp_path / "wrong.csv"
    listed["published"] *= np.where(listed["measure"] == "sign", -1, 5)
    listed.to_csv(wrong)
    assert pd.unique(replicate(wrong, tables)["verdict"]).tolist() == ["differs"]


def test_the_findings_claim_no_more_than_was_shown(tables, claims):
    results = StudyResults("pluriharms", tables | {"replication": replicate(claims, tables)})
    said = " ".join(findings(results, PARTS, Labels({})))
    assert "inferred from its figures, 26 of 30 claims" in said
    assert "14 of the 30 are second-hand" in said
    assert "with 44 terms kept, and of 0.257 with the same terms" in said
    assert "keeps 4 (R² 0.120)" in said
