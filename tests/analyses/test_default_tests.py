"""The regressions' default tests, against independent answers and planted truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from simulated_designs import default_rows, simulate

import harmspectrum as hs
from harmspectrum.analyses.regressions.defaults import default_tests
from harmspectrum.analyses.regressions.family import choose_family
from harmspectrum.analyses.regressions.models import Model
from harmspectrum.analyses.regressions.planned import read_terms
from harmspectrum.analyses.regressions.predictors import POOL, predictors
from harmspectrum.errors import InputError
from harmspectrum.tables.notes import Notes


def made(*cell, seed=0, **more):
    return simulate(np.random.default_rng(seed), *cell, **more)[0]


def as_read(study):
    return hs.read_study(
        study.ratings.merge(study.raters).merge(study.items),
        rater="rater_id",
        item="item_id",
        rating="rating",
        scale=(0, 1),
        traits=study.traits,
        features=study.features,
    )


def run(study, planned=()):
    notes = Notes()
    tables = default_tests(predictors(study, notes, choose_family(study)[0]), notes, planned)
    return tables, notes.table().groupby("analysis")["note"].agg(" ".join)


@pytest.mark.parametrize(
    ("values", "family"),
    [
        ([0, 1], "binary"),
        ([0.25, 0.5], "binary"),
        ([0, 1 / 3, 2 / 3, 1], "ordinal"),
        ([0, 0.4, 1], "ordinal"),  # the steps 0, 2 and 5
        (np.linspace(0, 1, 11), "ordinal"),
        ([0, 0.07, 0.53, 1], "gaussian"),
        (np.linspace(0, 1, 101), "gaussian"),
    ],
)
def test_the_family_follows_the_scale(values, family):
    study = made()
    study.ratings["rating"] = np.resize(values, len(study.ratings))
    assert choose_family(study)[0] == family


def test_a_pair_is_tested_as_in_a_regression_of_the_raters_means():
    study = made(effect=0.3)
    means = predictors(study).frame.drop(columns="item").groupby("rater").mean()
    direct = smf.ols("rating ~ age + iq + group + iq:group", means).fit()
    row = default_rows(study).loc["iq:group"]
    assert row["estimate"] == approx(direct.params["iq:group"], rel=1e-6)
    assert row["p_value"] == approx(direct.pvalues["iq:group"], rel=1e-3)


def test_an_interactions_score_test_agrees_with_a_fit_of_its_random_slopes():
    study = made(effect=0.3, slopes=0.6)
    direct = hs.fit_mixed(
        predictors(study).frame,
        formula="rating ~ age + group + gore + iq * wit + (1 + wit | rater) + (1 | item)",
    ).coefficients.loc["iq:wit"]
    row = default_rows(study).loc["iq:wit"]
    assert row["estimate"] == approx(direct["estimate"], rel=1e-4)
    assert row["std_error"] == approx(direct["std_error"], rel=0.08)


@pytest.mark.parametrize(
    ("scale", "family"), [("binary", "binary"), ("likert", "ordinal"), ("floored", "bounded")]
)
def test_one_step_on_the_latent_scale_lands_near_the_full_fit(scale, family):
    data = predictors(made("sparse", scale, 60, effect=0.3), family=family)
    main = [("age",), ("iq",), ("group",), ("gore",)]
    stepped = Model(data, main).tests([("iq", "group")]).iloc[0]
    full = Model(data, [*main, ("iq", "group")]).fit.coefficients.loc["iq:group"]
    assert stepped["estimate"] == approx(full["estimate"], abs=0.15 * full["std_error"])


def test_batches_and_the_floor_make_no_findings_and_planted_effects_are_found():
    """This is a slice of benchmarks/calibration.py. A biased test would move the mean of its t."""
    rng = np.random.default_rng(0)
    cells = [("batched", scale, 50) for scale in ("floored", "likert", "binary") * 4]
    rows = pd.concat(default_rows(simulate(rng, *cell, effect=0.8)[0]) for cell in cells)
    t = (rows["estimate"] / rows["std_error"]).groupby("term").mean()
    assert t[["group", "age:gore", "age:group", "wit"]].abs().max() < 0.75
    assert t[["age", "gore", "iq:group", "iq:wit"]].min() > 3


def test_the_floor_alone_makes_an_interaction_under_the_slopes_spec_only():
    study = made("dense", "floored", 100, slopes=0)
    naive = hs.fit_mixed(
        predictors(study).frame, formula="rating ~ age * gore + (1 + gore | rater) + (1 | item)"
    )
    row = default_rows(study).loc["age:gore"]
    assert naive.coefficients.at["age:gore", "p_value"] < 0.001
    assert row["spec"] == "gaussian_score_item_mean"
    assert row["p_value"] > 0.05


def test_a_trait_whose_groups_share_no_item_has_no_test():
    study = made()
    parity = study.ratings[["rater_id", "item_id"]].map(lambda name: int(name[1:]) % 2)
    tables, notes = run(replace(study, ratings=study.ratings[parity.nunique(axis=1) == 1]))
    assert tables["trait_tests"]["trait"].tolist() == ["age", "iq"]
    assert "cannot be told from the items" in notes["'group'"]


def test_small_categories_are_pooled_and_the_largest_is_the_reference():
    study = made()
    study.raters["region"] = ["A"] * 3 + ["B"] * 3 + ["North"] * 14 + ["South"] * 19 + ["C"]
    study.raters["town"] = [f"town {k}" for k in range(40)]
    study.raters["job"] = ["lone"] + ["a", "b", "b"] * 13
    tables, notes = run(study)
    region = tables["trait_tests"].set_index("trait").loc["region"]
    assert (region["reference"], region["df"], region["n_raters"]) == ("South", 2, 39)
    assert region["counts"] == f"South: 19; North: 14; {POOL}: 6"
    assert "no two groups" in notes["'town'"]
    means = study.ratings.groupby("rater_id")["rating"].mean()
    raters = study.raters.join(means, on="rater_id").iloc[1:]
    raters["region"] = raters["region"].replace(["A", "B", "C"], "pool")
    full, rest = (
        smf.ols(f"rating ~ age + iq + group + job{more}", raters).fit()
        for more in (" + region", "")
    )
    assert region["p_value"] == approx(full.compare_f_test(rest)[1], rel=1e-3)


def test_a_separated_trait_is_no_result():
    study = made("dense", "binary")
    study.raters["job"] = ["never"] * 6 + ["other"] * 34
    study.ratings.loc[study.ratings["rater_id"] < "r006", "rating"] = 0
    tables, notes = run(study)
    assert "job" not in set(tables["trait_tests"]["trait"])
    assert not tables["coefficients"]["term"].str.contains("job").any()
    assert "separation" in notes["'job'"]


@pytest.mark.parametrize("scale", ["continuous", "binary"])
def test_repeating_every_rating_adds_no_evidence(scale):
    once = made("dense", scale, 14)
    twice = replace(once, ratings=pd.concat([once.ratings, once.ratings.assign(repeat=1)]))
    assert dict(default_rows(twice)["p_value"]) == approx(dict(default_rows(once)["p_value"]))


def test_a_planned_term_is_tested_by_its_columns_and_as_a_whole():
    study = made("dense", "likert", 30, effect=0.6)
    study.items["topic"] = pd.qcut(study.items.pop("wit"), 3, ["low", "mid", "top"]).astype(str)
    results = hs.analyze(as_read(study), only=["regressions"], terms=["iq:topic", "age"])
    rows = results["coefficients"].query("is_default")
    assert rows["spec"].str.contains("ordinal").all()
    assert not rows["after_selection"].any()
    planned = rows[rows["model"] == "planned"].set_index("term")
    assert planned.index.tolist() == ["iq:topic[mid]", "iq:topic[top]", "age"]
    whole = results["planned_tests"].set_index("term")
    assert whole["df"].to_dict() == {"iq:topic": 2, "age": 1}
    assert whole.at["iq:topic", "p_value"] < 0.001
    assert whole.at["age", "p_value"] == approx(planned.at["age", "p_value"])
    said = " ".join(results.findings)
    assert "ordinal family" in said and "log-odds" in said and "reconstructed" not in said


def test_settings_that_do_not_suit_the_study_are_refused_before_any_work():
    study = as_read(made("dense", "likert", 14))
    with pytest.raises(InputError, match="Did you mean 'gore'"):
        hs.analyze(study, terms=["age:gor"])
    with pytest.raises(InputError, match="two values"):
        hs.analyze(study, family="binary")
    assert read_terms(study, ["age:gore", "gore : age"]) == [("age", "gore")]
