"""Agreement, the variance shares and the contested prompts, against independent answers."""

import runpy
from dataclasses import replace

import krippendorff
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from synthetic import crossed

from harmspectrum.analyses.agreement.findings import findings
from harmspectrum.analyses.agreement.measures import measure_agreement
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.stats.agreement import krippendorff_alpha
from harmspectrum.stats.fixed_effects import chance_shares, two_way_shares
from harmspectrum.tables.study import Study


def study_of(frame, kind="human"):
    ids = {f"{unit}_id": frame[unit].astype(str) for unit in ("rater", "item")}
    ratings = pd.DataFrame({**ids, "rating": frame["rating"], "repeat": frame.get("repeat", 0)})
    return Study(
        ratings[["item_id"]].drop_duplicates(),
        ratings[["rater_id"]].drop_duplicates().assign(kind=kind),
        ratings.assign(status="ok", position=None),
    )


def measured(frame, kind="human"):
    return measure_agreement(study_of(frame, kind), resamples=100, seed=0)


def said(tables):
    return " ".join(findings(StudyResults("x", tables), Labels({})))


def likert(seed=0, cuts=(0, 0.7, 1.4, 2.5), **design):
    frame = crossed(seed, **{"raters": 6, "items": 30, "keep": 0.4} | design)
    return frame.assign(rating=np.digitize(frame["y"], cuts) / len(cuts))


def long(table):
    wide = pd.DataFrame(table).rename_axis(index="item", columns="rater")
    return wide.stack().reset_index(name="rating")


def by_the_package(frame, level="interval", unit="item", coder="rater"):
    table = frame.pivot(index=coder, columns=unit, values="rating").to_numpy()
    return krippendorff.alpha(table, level_of_measurement=level)


@pytest.mark.parametrize("level", ["interval", "ordinal", "nominal"])
@pytest.mark.parametrize("seed", range(5))
def test_alpha_matches_the_krippendorff_package(seed, level):
    frame = likert(seed)
    assert frame["item"].value_counts().min() == 1
    assert krippendorff_alpha(frame, level).value == approx(by_the_package(frame, level))


@pytest.mark.parametrize("level", ["interval", "nominal"])
def test_the_margin_is_that_of_a_jackknife_with_refits(level):
    frame = likert(keep=0.6, sd_rater=1.5)
    frame = frame[frame["item"].duplicated(keep=False)].reset_index(names="cell")
    k, parts = len(frame) / frame["item"].nunique(), {}
    for unit in ("item", "rater", "cell"):
        sizes = frame[unit].value_counts()
        without = np.array([by_the_package(frame[frame[unit] != u], level) for u in sizes.index])
        z = np.log((1 + (k - 1) * without) / (1 - without))
        t = stats.t.ppf(0.975, sizes.sum() ** 2 / (sizes**2).sum() - 1)
        parts[unit] = t**2 * (len(z) - 1) * z.var()
    both = parts["item"] + parts["rater"] - parts["cell"]
    assert krippendorff_alpha(frame, level).margin ** 2 == approx(both)
    assert krippendorff_alpha(frame, level, sampled=False).margin ** 2 == approx(parts["item"])


def test_the_iccs_match_shrout_and_fleiss_and_six_items_get_no_interval():
    table = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    tables = measured(long(np.array(table) / 10))
    rows = tables["agreement"].set_index("metric")
    assert rows.loc[["icc_single", "icc_mean"], "value"].tolist() == approx([0.29, 0.62], abs=1e-3)
    assert rows[["ci_low", "ci_high"]].isna().all(axis=None)
    assert tables["agreement_notes"]["note"].str.contains("at least 10 items").any()
    assert "too few data for a 95% interval" in said(tables)


@pytest.mark.parametrize(
    ("frame", "kind", "given"),
    [
        (likert(raters=2, keep=1), "human", False),
        (likert(raters=2, keep=1), "model", True),
        (likert(raters=3, keep=1), "human", True),
        (likert(raters=5, keep=1, cuts=[3.5]), "human", False),
    ],
)
def test_an_interval_needs_three_people_and_enough_rare_ratings(frame, kind, given):
    assert measured(frame, kind)["agreement"]["ci_low"].notna().eq(given).all()


@pytest.fixture(scope="module")
def coverage(root):
    return runpy.run_path(root / "benchmarks" / "agreement_coverage.py")["coverage"]


@pytest.mark.parametrize(
    "cell",
    [
        ("interval", "dense", "continuous", 5, 100),
        ("ordinal", "batched", "likert", 10, 20),
        ("icc", "dense", "binary", 10, 100),
        ("retest", "sparse", "likert", 10, 50),
    ],
)
def test_the_intervals_cover_the_truth(coverage, cell):
    assert np.nan_to_num(coverage(*cell, runs=100, seed=5)).mean() >= 0.89


def test_the_interval_is_no_wider_than_it_need_be():
    frames = (likert(seed, raters=30, items=40, keep=0.3) for seed in range(200))
    alphas = [krippendorff_alpha(frame) for frame in frames]
    width = np.mean([np.ptp(alpha.interval(alpha.value)) for alpha in alphas])
    assert width == approx(2 * 1.96 * np.std([alpha.value for alpha in alphas]), rel=0.2)


@pytest.mark.parametrize(("cuts", "level"), [((0, 0.7, 1.4, 2.5), "ordinal"), ([1], "nominal")])
def test_the_findings_lead_with_the_alpha_that_suits_the_scale(cuts, level):
    first = likert(cuts=cuts, keep=1).assign(repeat=0)
    both = pd.concat([likert(1, cuts, keep=1).assign(repeat=1), first], ignore_index=True)
    tables = measured(both)
    assert f"{level} Krippendorff's alpha of {by_the_package(first, level):.3f} (" in said(tables)
    retest = by_the_package(both, unit=["item", "rater"], coder="repeat")
    assert tables["agreement"].set_index("metric").at["test_retest", "value"] == approx(retest)


def test_a_continuous_scale_has_one_alpha():
    table = measured(long(np.random.default_rng(0).random((12, 4))))["agreement"]
    assert table["metric"].tolist() == ["krippendorff_alpha", "icc_single", "icc_mean"]
    assert table["is_default"].all()


def test_noise_is_reported_as_noise():
    rng = np.random.default_rng(0)
    raters = rng.random((600, 60)).argsort(axis=1)[:, :2].ravel()
    rating = rng.integers(5, size=1200) / 4
    tables = measured(
        pd.DataFrame({"rater": raters, "item": np.arange(1200) // 2, "rating": rating})
    )
    item = tables["decomposition"].set_index("source").loc["item"]
    assert item["variance_share"] < 0.06
    assert item["chance_share"] == approx(599 / 1199)
    assert item["share"] == approx(0.5, abs=0.05)
    assert f"prompts account for {item['variance_share']:.0%}" in said(tables)
    assert "largely chance" in said(tables)


def test_the_chance_shares_are_the_means_over_shuffles_in_a_design_of_two_parts():
    part = crossed(0, raters=4, items=6)
    frame = pd.concat([part, part.assign(rater=part["rater"] + 9, item=part["item"] + 9)])
    factors, rng = dict(frame[["item", "rater"]]), np.random.default_rng(0)
    shuffled = pd.DataFrame(
        two_way_shares(rng.permutation(frame["y"]), factors) for _ in range(200)
    )
    assert chance_shares(factors) == approx(shuffled.mean().to_dict(), abs=0.02)


def beta_ratings(n_raters, concentration):
    means = np.linspace(0.15, 0.85, 60)[:, None]
    shape = concentration * means, concentration * (1 - means)
    return long(np.random.default_rng(0).beta(*shape, (60, n_raters)))


def test_excess_disagreement_finds_divided_prompts_near_the_ends_of_the_scale():
    divided = np.isin(np.arange(60), [*range(8), *range(53, 60)])
    tables = measured(beta_ratings(100, np.where(divided, 1.5, 4)[:, None]))
    found = {
        name: divided[tables[name]["item_id"].astype(int)].sum()
        for name in ("contested", "excess_contested")
    }
    assert found["contested"] < 14 <= found["excess_contested"]
    # A beta distribution's variance is this share of the most that its mean allows.
    excess = tables["item_summary"]["excess_disagreement"].groupby(divided).mean()
    assert excess[True] - excess[False] == approx(1 / 2.5 - 1 / 5, abs=0.03)
    assert "largely chance" not in said(tables)


def test_prompts_that_divide_the_raters_equally_bring_a_warning():
    assert "largely chance: their order has a split-half" in said(measured(beta_ratings(40, 4)))


def test_binary_ratings_have_no_excess_disagreement():
    tables = measured(likert(cuts=[1], keep=1))
    assert tables["item_summary"]["excess_disagreement"].isna().all()
    assert (len(tables["contested"]), len(tables["excess_contested"])) == (15, 0)


def test_the_interval_of_the_level_correlation_is_scipys_bootstrap():
    toy = study_of(likert(items=80, keep=1))
    means = toy.ratings.groupby("item_id")["rating"].mean()[toy.items["item_id"]].to_numpy()
    level = (means + np.random.default_rng(0).normal(0, 0.2, 80)).round(1)
    toy = replace(toy, items=toy.items.assign(harm_level=level))
    row = measure_agreement(toy, resamples=2000, seed=0)["agreement"].iloc[-1]

    def spearman(x, y, axis):
        return stats.pearsonr(*(stats.rankdata(v, axis=axis) for v in (x, y)), axis=axis).statistic

    pair = level, means.round(12)
    theirs = stats.bootstrap(pair, spearman, paired=True, method="percentile", rng=0)
    assert [row["ci_low"], row["ci_high"]] == approx(theirs.confidence_interval, abs=0.02)
