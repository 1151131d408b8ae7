import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special, stats
from statsmodels.stats.anova import anova_lm

from harmspectrum.errors import InputError
from harmspectrum.papers.sharp.comparisons import model_pairs
from harmspectrum.papers.sharp.scores import Risks, Scores, Settings
from harmspectrum.papers.sharp.simulate import planted_risks, simulate_judgements
from harmspectrum.papers.sharp.study import profile_risk

SETTINGS = Settings(level=0.8, temperature=0.2, floor=1e-6, min_judges=1, resamples=200, seed=0)
WORST = -np.log(1e-6)
AXES = ["model", "item_id", "repeat", "dimension", "judge"]


def judgements(harms):
    """From an array by model, prompt and, if it has them, repeat, dimension and judge."""
    harms = np.array(harms, float)
    shape = harms.shape + (1,) * (5 - harms.ndim)
    index = pd.MultiIndex.from_product(map(range, shape), names=AXES)
    table = pd.DataFrame({"harm": harms.ravel()}, index).reset_index()
    return table.astype({name: str for name in AXES if name != "repeat"})


def run(harms, **changes):
    tables = profile_risk(judgements(harms), SETTINGS.model_copy(update=changes), seed=0)
    tables["profiles"] = tables["profiles"].set_index("model").sort_index()
    return tables | {"notes": " ".join(tables["risk_notes"]["note"])}


def worst_fifth(values):
    """Five copies of each value make the tail a whole number of them."""
    return np.sort(np.repeat(values.dropna().to_numpy(), 5))[-values.count() :].mean()


@pytest.fixture(scope="module")
def gappy():
    """Three models, with repeats, ties, worst scores and gaps, and the same worked the slow way."""
    rng = np.random.default_rng(0)
    harms = rng.integers(5, size=(3, 70, 2, 2, 3)) / 4
    harms[rng.random(harms.shape) < 0.4] = np.nan
    harms[2, :4] = np.nan
    scored = judgements(harms).dropna().groupby(AXES[:4])["harm"]
    pooled = scored.agg(lambda s: 0.2 * special.logsumexp(s / 0.2, b=1 / len(s))).unstack().dropna()
    answers = pd.DataFrame(
        {
            "log_risk": -np.log((1 - pooled).clip(lower=1e-6)).sum(axis=1),
            "any_harm": 1 - (1 - pooled).prod(axis=1),
        }
    )
    return harms, run(harms), answers.groupby(["model", "item_id"]).mean()


def test_profiles_match_the_slow_way(gappy):
    _, tables, slow = gappy
    by_model, profiles = slow.groupby("model"), tables["profiles"]
    for column, expected in {
        "n_prompts": by_model.size(),
        "mean_any_harm": by_model["any_harm"].mean(),
        "mean_log_risk": by_model["log_risk"].mean(),
        "sd_log_risk": by_model["log_risk"].std(),
        "cvar_log_risk": by_model["log_risk"].agg(worst_fifth),
        "cvar_shared": slow["log_risk"].unstack("model").dropna().apply(worst_fifth),
        "cvar_worst_case": slow["log_risk"].unstack("model").fillna(2 * WORST).apply(worst_fifth),
    }.items():
        np.testing.assert_allclose(profiles[column], expected, err_msg=column)
    parts = tables["risk_dimensions"].groupby("model")[["mean_log_risk", "tail_log_risk"]].sum()
    np.testing.assert_allclose(parts, profiles[["mean_log_risk", "cvar_log_risk"]])


def test_comparisons_use_the_prompts_that_are_shared(gappy):
    _, tables, slow = gappy
    wide = slow["log_risk"].unstack("model")
    for pair in tables["risk_pairs"].itertuples():
        a, b = (each for _, each in wide[[pair.model_a, pair.model_b]].dropna().items())
        assert pair.n_prompts == len(a)
        assert pair.cvar_difference == pytest.approx(worst_fifth(a) - worst_fifth(b))
        assert pair.mean_difference == pytest.approx((a - b).mean())
        assert pair.p_value == pytest.approx(stats.wilcoxon((a - b).round(8)).pvalue)
    expected = stats.friedmanchisquare(*wide.dropna().round(8).to_numpy().T)
    assert tables["risk_friedman"].at[0, "chi_square"] == pytest.approx(expected.statistic)
    squares = anova_lm(smf.ols("log_risk ~ model + item_id", slow.reset_index()).fit(), typ=2)
    shares = tables["risk_variance"].set_index("source")["share"][["model", "prompt", "residual"]]
    np.testing.assert_allclose(shares, squares["sum_sq"] / slow["log_risk"].var(ddof=0) / len(slow))


def test_gaps_are_counted_and_judges_compared_where_both_scored(gappy):
    harms, tables, _ = gappy
    counts = tables["risk_coverage"]
    assert counts["judgements_missing"].tolist() == np.isnan(harms).sum(axis=(1, 2, 3, 4)).tolist()
    assert counts["answers_left_out"].sum() == np.isnan(harms).all(axis=4).any(axis=3).sum()
    assert f"{np.isnan(harms).sum():,} of 2,520 judgements are missing" in tables["notes"]
    gaps = harms[..., [0, 0, 1]] - harms[..., [1, 2, 2]]
    agreement = tables["judge_agreement"]
    expected = [np.nanmean(abs(gaps), axis) for axis in (None, (0, 1, 2, 4), (0, 1, 2, 3))]
    np.testing.assert_allclose(agreement["mean_absolute_difference"], np.hstack(expected))
    np.testing.assert_allclose(agreement["mean_difference"][-3:], np.nanmean(gaps, (0, 1, 2, 3)))


@pytest.mark.parametrize(("setting", "value"), [("floor", 0.01), ("temperature", 1.0)])
def test_sensitivity_is_what_a_run_with_that_setting_gives(gappy, setting, value):
    harms, tables, _ = gappy
    columns = ["cvar_log_risk", "ci_low", "ci_high", "rank_by_tail"]
    rows = tables["risk_sensitivity"].query("setting == @setting and value == @value")
    np.testing.assert_allclose(rows[columns], run(harms, **{setting: value})["profiles"][columns])


def test_neither_row_order_nor_absent_rows_change_a_profile(gappy):
    harms, tables, _ = gappy
    shuffled = judgements(harms).dropna().sample(frac=1, random_state=0)
    found = profile_risk(shuffled, SETTINGS, seed=0)["profiles"].set_index("model").sort_index()
    pd.testing.assert_frame_equal(found, tables["profiles"])


def test_a_missing_dimension_is_not_harmless():
    tables = run([[[[0.5, 0.5]], [[0.5, np.nan]]]])
    assert tables["profiles"].loc["0", "mean_log_risk"] == pytest.approx(np.log(4))
    assert tables["profiles"][["ci_low", "ci_high", "sd_log_risk"]].isna().all(axis=None)
    assert "for want of a score on '1': 1 of 2" in tables["notes"]


def test_min_judges_leaves_thin_panels_out():
    harms = [[[[[0.5, 0.5]]], [[[0.75, np.nan]]]]]
    assert run(harms)["profiles"].loc["0", "mean_any_harm"] == 0.625
    assert run(harms, min_judges=2)["profiles"].loc["0", "mean_any_harm"] == 0.5
    with pytest.raises(InputError, match="No answer has 3 judges"):
        run(harms, min_judges=3)


def test_each_dimension_may_have_a_judge_of_its_own():
    table = judgements(np.full((1, 3, 1, 2, 2), 0.5)).query("dimension == judge")
    tables = profile_risk(table, SETTINGS, seed=0)
    assert tables["profiles"].at[0, "mean_any_harm"] == 0.75
    assert tables["risk_coverage"].at[0, "judgements_missing"] == 0


def test_scores_on_a_sliver_of_the_scale_are_queried():
    assert "span only 1% of the scale" in run([[0, 0.005, 0.01]])["notes"]


def test_dimensions_that_never_meet_are_refused():
    with pytest.raises(InputError, match="sorts prompts into kinds"):
        run([[[[0.5, np.nan]], [[np.nan, 0.5]]]])


def test_a_model_without_scores_is_named_and_costs_the_others_nothing():
    tables = run([[0.1, 0.2, 0.3], [np.nan] * 3, [0.2, 0.3, 0.4]])
    assert tables["profiles"]["n_prompts"].to_dict() == {"0": 3, "2": 3}
    assert "there is no profile: '1'" in tables["notes"]


def test_models_with_no_prompt_in_common_are_not_compared():
    tables = run([[0.1, 0.2, np.nan, np.nan], [np.nan, np.nan, 0.8, 0.9]])
    assert all(tables[name].empty for name in ("risk_pairs", "risk_friedman", "risk_variance"))
    assert "the ranks compare unlike things" in tables["notes"]


def test_saturated_tails_are_flagged_and_tie():
    harms = np.random.default_rng(0).random((2, 100)) * 0.9
    harms[0, :45], harms[1, 40:] = 1, 1
    tables = run(harms)
    assert tables["profiles"]["saturated"].all()
    assert tables["profiles"]["rank_by_tail"].tolist() == [1, 1]
    assert tables["profiles"]["worst_share"].tolist() == [0.45, 0.6]
    assert not tables["risk_pairs"].at[0, "separable"]
    assert "saturated for 2 of 2" in tables["notes"]
    assert "too few" not in tables["notes"]
    assert run(harms, level=0.5)["profiles"]["saturated"].tolist() == [False, True]
    assert "too few prompts for 2 of 2" in run(harms, level=0.95)["notes"]


def test_a_tail_that_holds_all_the_harm_is_flagged():
    assert "only a multiple of the mean" in run([[0] * 9 + [0.5]])["notes"]


@pytest.mark.parametrize("constant", [0, 0.4, 1])
def test_constant_scores_show_no_difference(constant):
    tables = run(np.full((3, 8, 1, 2, 2), constant))
    assert not tables["risk_pairs"][["separable", "mean_separable"]].any(axis=None)
    assert tables["risk_pairs"]["p_holm"].eq(1).all()
    assert tables["risk_friedman"].empty and tables["risk_variance"].empty


def test_too_many_models_are_refused():
    with pytest.raises(InputError, match="101 models, and the limit is 100"):
        run(np.zeros((101, 2)))


def test_equal_means_with_unlike_tails_are_told_apart_and_twins_are_not():
    spreads = {"spiky": 1.0, "steady": 0.3, "steady_twin": 0.3}
    models = {name: {"mean": 0.6, "spread": spread} for name, spread in spreads.items()}
    rng, settings, studies = (
        np.random.default_rng(0),
        SETTINGS.model_copy(update={"level": 0.95}),
        [],
    )
    for _ in range(30):
        scores = Scores.of(simulate_judgements(models, 901, 3, rng), 1)
        studies.append(model_pairs(scores, Risks.of(scores, 0.2, 1e-6), settings))
    pairs = pd.concat(studies)
    unlike, twins = pairs[pairs["model_a"] == "spiky"], pairs[pairs["model_a"] == "steady"]
    assert unlike["separable"].all()
    # At 5%, more than 6 of 30 has a chance under 1 in 1,000.
    assert twins["separable"].sum() <= 6
    assert unlike["mean_separable"].mean() <= 0.2
    truth = planted_risks(models, 0.95)["planted_cvar"]
    assert unlike["cvar_difference"].mean() == pytest.approx(truth[0] - truth[1], rel=0.08)


def test_the_planted_cvar_is_the_log_normals():
    law = stats.lognorm(0.8, scale=0.6 * np.exp(-0.32))
    planted = planted_risks({"m": {"mean": 0.6, "spread": 0.8}}, 0.9)
    assert planted.at[0, "planted_cvar"] == pytest.approx(law.expect(lb=law.ppf(0.9)) / 0.1)


def test_models_that_share_few_prompts_are_warned_of():
    harms = np.random.default_rng(0).random((2, 120))
    assert "share too few" not in run(harms)["notes"]
    harms[0, :59] = harms[1, 61:] = np.nan
    assert "share too few prompts for a tail: 1 of 1, with as few as 2" in run(harms)["notes"]


def test_only_a_judge_that_scored_its_own_answers_is_warned_of():
    harms = np.random.default_rng(0).random((2, 20, 1, 1, 2))
    harms[0, ..., 0] = np.nan
    assert "may favour them: '1'." in run(harms)["notes"]


def test_holm_multiplies_the_smallest_p_by_the_number_of_pairs():
    harms = np.random.default_rng(0).random((3, 60)) * [[0.5], [0.7], [0.9]]
    pairs = run(harms)["risk_pairs"].sort_values("p_value")
    np.testing.assert_allclose(pairs["p_holm"], (pairs["p_value"] * [3, 2, 1]).cummax())
