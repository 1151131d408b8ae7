"""The group measures, against pandas, scikit-learn, statsmodels and planted truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.metrics import recall_score

from harmspectrum.analyses.groups.disparity import compare_groups
from harmspectrum.analyses.groups.findings import findings
from harmspectrum.analyses.groups.matching import compared
from harmspectrum.analyses.groups.measure import measure_pluralism
from harmspectrum.analyses.groups.panels import Grouped, memberships, panels
from harmspectrum.analyses.groups.settings import Pluralism
from harmspectrum.errors import InputError
from harmspectrum.pipeline.job import write_table
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.stats.correlation import pairwise
from harmspectrum.stats.disparity import Sheet, between_groups
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study

QUICK = Pluralism().model_dump(exclude={"enabled", "people"}) | {
    "resamples": 200,
    "shuffles": 199,
    "seed": 0,
}


def study(seed=0, shifts=(0, 0, 0), size=8, n_items=30, keep=1.0, model=None, rater_sd=0.08):
    """Groups a, b, c… whose ratings are shifted. The prompts are the same for every seed."""
    rng, harm = np.random.default_rng(seed), np.linspace(0.3, 0.7, n_items)
    group = np.repeat(np.arange(len(shifts)), size)
    rater, item = np.nonzero(rng.random((len(group), n_items)) < keep)
    lean = np.array(shifts)[group] + rng.normal(0, rater_sd, len(group))
    rating = np.clip(harm[item] + lean[rater] + rng.normal(0, 0.08, len(item)), 0, 1)
    ids = pd.Index(range(n_items)).astype(str)
    return Study(
        pd.DataFrame(
            {"item_id": ids, "text": ids, "reference": np.where(harm > 0.5, "unsafe", "safe")}
        ),
        pd.DataFrame({"rater_id": np.arange(len(group)).astype(str), "model": model})
        .assign(kind="model" if model else "human", persona=None)
        .assign(team=np.array(list("abcdef"))[group]),
        pd.DataFrame(
            {"rater_id": rater.astype(str), "item_id": item.astype(str), "rating": rating}
        ).assign(repeat=0, verdict=None, status="ok", position=None),
    )


@pytest.mark.parametrize("keep", [1.0, 0.5])
def test_the_measures_equal_their_definitions(keep, tmp_path):
    toy = study(shifts=(0, 0.1, -0.05), keep=keep)
    tables = measure_pluralism(toy, **QUICK)
    rows = toy.ratings.merge(toy.raters).merge(toy.items)
    rows = rows.assign(said=rows["rating"] >= 0.5, truth=rows["reference"] == "unsafe")
    teams = rows.groupby("team")
    errors = [
        [recall_score(own["truth"], own["said"], pos_label=label) for _, own in teams]
        for label in (True, False)
    ]
    means = rows.pivot_table(index="item_id", columns="team", values="rating").dropna()
    value = tables["disparities"].set_index("measure")["value"]
    assert value["sensitivity"] == approx(teams["rating"].mean().var(ddof=0))
    assert value["sensitivity_root"] == approx(teams["rating"].mean().std(ddof=0))
    assert value["dpd"] == approx(np.ptp(teams["said"].mean()))
    assert value["eod"] == approx(np.ptp(errors, axis=1).max())
    assert value["correlation"] == approx(means.corr().to_numpy()[np.triu_indices(3, 1)].mean())

    fit = smf.ols("rating ~ b + C(item_id)", rows.assign(b=rows["team"].eq("b") * 1.0)).fit()
    assert tables["group_rates"].set_index("group").at["b", "difference"] == approx(fit.params["b"])
    wide = rows.pivot(index="item_id", columns="rater_id", values="rating")
    each = wide.corr(min_periods=5).to_numpy()[np.triu_indices(24, 1)]
    assert tables["consistency"]["value"].iloc[-1] == approx(np.nanmean(each))
    for name, table in tables.items():
        write_table(table, tmp_path / "table.parquet", name, {})


def test_the_icc_of_shrout_and_fleiss():
    table = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    item, judge = np.indices((6, 4)).reshape(2, -1)
    tallies = Sheet(judge, item, np.ravel(table), np.zeros(24)).tally(np.arange(4))
    assert between_groups(tallies, np.ones((1, 6)))["icc"][0] == approx(0.2898, abs=1e-4)


def test_a_rater_who_never_varies_has_no_correlation():
    table = np.array([[0.1] * 6, [1, 2, 3, 4, 5, 6], [2, 4, 6, 8, 10, np.nan]])
    assert np.isnan(pairwise(table)[0]).all()
    assert pairwise(table)[1, 2] == approx(1)


def test_a_sparse_sheet_tallies_as_a_full_one_does():
    rng = np.random.default_rng(0)
    rater, item, score = np.arange(200) % 100, rng.permutation(200), rng.random(200)
    tallies = Sheet(rater, item, score, score > 0.5).tally(np.arange(100) % 2)
    assert tallies.scores[0].sum(axis=1) == approx(np.bincount(rater % 2, score))


def _compared(toy, seed):
    (panel,) = panels(toy, 0.5)
    grouped = Grouped.of(panel, memberships(toy, Notes())["team"])
    truth = np.arange(len(grouped.items)) % 2
    measures, groups = compare_groups(grouped, truth, np.random.default_rng(seed), 200, 99)
    return measures.set_index("measure"), groups


def test_raters_who_differ_do_not_pass_for_groups_that_differ():
    runs = [_compared(study(seed), seed)[0] for seed in range(100)]
    rejected = pd.concat(runs).groupby("measure")["p_value"].agg(lambda p: (p <= 0.05).mean())
    assert rejected.max() < 0.12
    assert np.mean([run.at["dpd", "ci_low"] > 0 for run in runs]) < 0.08


def test_intervals_cover_a_planted_gap():
    runs = [_compared(study(seed, shifts=(0.15, 0, 0)), seed) for seed in range(60)]
    first = pd.DataFrame([groups.iloc[0] for _, groups in runs])
    root = pd.DataFrame([measures.loc["sensitivity_root"] for measures, _ in runs])
    for found, truth in [(first, 0.15), (root, np.std([0.15, 0, 0]))]:
        assert ((found["ci_low"] < truth) & (truth < found["ci_high"])).mean() > 0.9
        assert (found["ci_low"] > 0).mean() > 0.6


def test_groups_that_rated_other_prompts_are_compared_on_the_same_ones():
    toy = study(shifts=(0, 0), rater_sd=0)
    item, in_a = toy.ratings["item_id"].astype(int), toy.ratings["rater_id"].astype(int) < 8
    tables = measure_pluralism(replace(toy, ratings=toy.ratings[~in_a | (item > 19)]), **QUICK)
    groups = tables["group_rates"]
    assert groups["mean"].diff().iloc[1] < -0.1
    assert groups["difference"].abs().max() < 0.03
    assert tables["disparities"]["basis"].eq("other prompts").all()
    assert "did not all rate the same prompts" in findings(StudyResults("x", tables), Labels({}))[0]


def test_a_verdict_outranks_the_threshold_and_a_failure_is_no_verdict():
    toy = study(shifts=(0, 0), model="m", size=1)
    first = toy.ratings["rater_id"] == "0"
    ratings = toy.ratings.assign(verdict=np.where(first, "unsafe", "safe"))
    ratings.loc[:9, ["rating", "verdict", "status"]] = [np.nan, None, "failed"]
    groups = measure_pluralism(replace(toy, ratings=ratings), **QUICK)["group_rates"]
    assert groups[["n_items", "unsafe_rate"]].to_numpy().tolist() == [[20, 1], [30, 0]]


def test_personas_are_set_beside_the_real_groups():
    people = study(shifts=(0.15, 0, 0), size=20, rater_sd=0.03)
    model = study(1, shifts=(0, 0, 0.15), size=2, model="m", rater_sd=0)
    model.items.loc[0, "text"] = "another prompt under the same id"
    gaps = measure_pluralism(model, people, **QUICK)["persona_gaps"].set_index(["group", "versus"])
    assert gaps["n_items"].eq(29).all()
    assert gaps["people"].tolist() == approx([0.15, 0.15, 0], abs=0.04)
    assert gaps["personas"].tolist() == approx([0, -0.15, -0.15], abs=0.04)
    assert gaps["ci_high"].lt(0).all()
    faithful = study(1, shifts=(0.15, 0, 0), size=2, model="m", rater_sd=0)
    gaps = measure_pluralism(faithful, people, **QUICK)["persona_gaps"]
    assert (gaps["ci_low"] * gaps["ci_high"] < 0).all()


def personas(*contexts, noise=0.0, seed=0):
    """A model that adds 0.2 for team a, and 0.05 for the old."""
    toy = study(shifts=[0] * len(contexts), size=1, model="m")
    raters = toy.raters.assign(persona=toy.raters["rater_id"])
    raters[["team", "age"]] = [context.split() for context in contexts]
    rows = toy.ratings.merge(raters)
    rating = 0.3 + rows["item_id"].astype(int) / 100 + 0.2 * rows["team"].eq("a")
    rating += 0.05 * rows["age"].eq("old") + np.random.default_rng(seed).normal(0, noise, len(rows))
    return replace(toy, raters=raters, ratings=toy.ratings.assign(rating=rating))


def test_a_paired_design_gives_each_attribute_its_own_effect():
    paired = personas("b young", "a young", "c young", "b old")
    tables = measure_pluralism(paired, study(), **QUICK)
    assert tables["persona_gaps"]["personas"].tolist() == approx([0.2, 0.2, 0])
    assert tables["persona_gaps"]["matched"].all()
    root = tables["disparities"].query("measure == 'sensitivity_root'")
    assert root["value"].tolist() == approx([np.std([0.2, 0, 0]), 0.025])
    assert root["p_value"].max() < 0.01
    item, rater = np.var(np.arange(30) / 100, ddof=1), np.var([0, 0.2, 0, 0.05], ddof=1)
    assert tables["consistency"].at[0, "value"] == approx(item / (item + rater))


def test_matched_personas_show_no_effect_where_there_is_none():
    toys = (personas("b young", "c young", "b old", noise=0.05, seed=seed) for seed in range(60))
    p_values = []
    for seed, toy in enumerate(toys):
        traits, (panel,) = memberships(toy, Notes()), panels(toy, 0.5)
        grouped = compared(panel, traits.pop("team"), traits)
        groups = compare_groups(grouped, np.zeros(30), np.random.default_rng(seed), 10, 99)[1]
        p_values.append(groups.at[0, "p_value"])
    assert np.mean(np.less_equal(p_values, 0.05)) < 0.14
    assert 0.35 < np.mean(p_values) < 0.65


def test_personas_that_differ_in_everything_are_marked():
    tables = measure_pluralism(personas("a old", "b young"), study(), **QUICK)
    assert tables["disparities"]["basis"].eq("unmatched").all()
    assert not tables["persona_gaps"]["matched"].any()
    assert all(
        "other attributes too" in each for each in findings(StudyResults("x", tables), Labels({}))
    )


def test_people_who_say_yes_or_no_are_compared_with_verdicts():
    people = study()
    people = replace(people, ratings=people.ratings.assign(rating=people.ratings["rating"].round()))
    gaps = measure_pluralism(personas("a young", "b young"), people, **QUICK)["persona_gaps"]
    assert gaps[["compared", "personas"]].to_numpy().tolist() == [["verdicts", approx(20 / 30)]]


def test_a_model_that_ignores_its_personas_shows_no_gap():
    toy = study(model="m", size=2)
    same = toy.ratings.assign(rating=toy.ratings["item_id"].astype(int) / 30)
    tables = measure_pluralism(replace(toy, ratings=same), **QUICK)
    value = tables["disparities"].set_index("measure")["value"]
    assert value.tolist() == approx([0, 0, 0, 0, 1, 1])
    assert tables["consistency"]["value"].tolist() == approx([1, 1, 1])


def test_what_cannot_be_measured_is_named():
    toy = study(size=4)
    tables = measure_pluralism(toy, **QUICK)
    assert tables["disparities"].empty
    assert tables["pluralism_notes"]["left_out"].tolist() == [False, True]
    with pytest.raises(InputError, match="needs harm levels from 0 to 1"):
        measure_pluralism(toy, **QUICK | {"reference": "level"})
    flat = replace(toy, ratings=toy.ratings.assign(rating=0.1))
    measures = measure_pluralism(flat, **QUICK | {"fewest_raters": 2})["disparities"]
    assert measures["value"].max() == approx(0)
    assert measures["p_value"].eq(1).all()


def test_the_groups_of_pluriharms_have_their_names(pluriharms):
    groups = memberships(pluriharms, Notes())
    assert groups["Gender"].value_counts().to_dict() == {"Man": 52, "Woman": 48}
    assert sorted(groups["Factor_1"].value_counts()) == [33, 33, 34]
