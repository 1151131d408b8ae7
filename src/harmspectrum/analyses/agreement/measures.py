"""Agreement among raters and with the intended levels, and where the variance lies."""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from harmspectrum.analyses.agreement.disagreement import (
    TREND_DEGREES,
    most_contested,
    summarise_items,
    summarise_levels,
    with_levels,
)
from harmspectrum.analyses.regressions.specs import fit_spec
from harmspectrum.stats.agreement import intraclass, krippendorff_alpha
from harmspectrum.stats.correlation import spearman
from harmspectrum.stats.fixed_effects import two_way_shares
from harmspectrum.stats.resampling import percentile_interval
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.study import Study

Row = tuple[str, float, float, float, str]
COLUMNS = ["metric", "value", "ci_low", "ci_high", "interval"]
OVER_ITEMS = "bootstrap over items"


def measure_agreement(study: Study, *, resamples: int, seed: int) -> dict[str, pd.DataFrame]:
    """The tables that need no traits or features."""
    answers = study.answers().rename(columns={"rater_id": "rater", "item_id": "item"})
    summary = summarise_items(study)
    rng, notes = np.random.default_rng(seed), Notes()
    rows: list[Row] = []
    shares = {}
    with notes.attempt("Krippendorff's alpha"):
        rows.append(_alpha(summary, rng, resamples))
    with notes.attempt("Intraclass correlations"):
        rows += intraclass_rows(answers)
    with notes.attempt("Level validation"):
        rows.append(_level_correlation(with_levels(summary), rng, resamples))
    if study.ratings["repeat"].gt(0).any():
        with notes.attempt("Test-retest agreement"):
            rows.append(_test_retest(study.ratings, rng, resamples))
    with notes.attempt("Variance decomposition"):
        _require_crossing(answers)
        shares = two_way_shares(answers["rating"].to_numpy(), dict(answers[["item", "rater"]]))
    return {
        "item_summary": summary,
        "levels": summarise_levels(summary),
        "level_trends": level_trends(summary),
        "agreement": pd.DataFrame(rows, columns=COLUMNS),
        "decomposition": pd.DataFrame(shares.items(), columns=["source", "share"]),
        "contested": most_contested(summary),
        "agreement_notes": notes.table(),
    }


def level_trends(summary: pd.DataFrame) -> pd.DataFrame:
    """R² over items: of a line for the mean rating, and of a parabola for the disagreement."""
    rows = []
    for outcome, degree in TREND_DEGREES.items():
        items = with_levels(summary).dropna(subset=outcome)
        level = items["harm_level"]
        if level.nunique() > degree and items[outcome].nunique() > 1:
            powers = np.vander((level - level.mean()) / level.std(), degree + 1)
            rows.append((outcome, degree, OLS(items[outcome], powers).fit().rsquared))
    return pd.DataFrame(rows, columns=["outcome", "degree", "r2"])


def _require_crossing(answers: pd.DataFrame) -> None:
    require(len(answers), "There are no usable ratings.")
    require(answers["rating"].nunique() > 1, "Every rating is the same.")
    require(answers["item"].duplicated().any(), "No item has ratings from two raters.")
    require(answers["rater"].duplicated().any(), "No rater rated two items.")


def _alpha(summary: pd.DataFrame, rng: np.random.Generator, resamples: int) -> Row:
    paired = summary[summary["n_ratings"] > 1]
    require(len(paired) > 1, "Fewer than two items have ratings from two raters.")
    require(paired["variance"].any() or paired["mean"].nunique() > 1, "Every rating is the same.")
    return "krippendorff_alpha", *_alpha_of(paired, rng, resamples), OVER_ITEMS


def _alpha_of(
    units: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> tuple[float, float, float]:
    columns = units[["n_ratings", "mean", "variance"]].to_numpy(float).T
    low, high = percentile_interval(
        lambda drawn: krippendorff_alpha(*columns[:, drawn]), len(units), rng, resamples
    )
    return krippendorff_alpha(*columns), low, high


def _test_retest(ratings: pd.DataFrame, rng: np.random.Generator, resamples: int) -> Row:
    """Alpha with one rater's repeats of one item as the unit."""
    repeated = ratings.dropna(subset="rating")
    repeated = repeated[repeated.duplicated(["rater_id", "item_id"], keep=False)]
    by_pair = repeated.groupby(["rater_id", "item_id"])["rating"]
    require(by_pair.ngroups > 1, "Fewer than two repeated items have two usable ratings.")
    require(repeated["rating"].nunique() > 1, "Every repeated rating is the same.")
    pairs = by_pair.agg(n_ratings="size", mean="mean", variance="var")
    return "test_retest", *_alpha_of(pairs, rng, resamples), "bootstrap over repeated pairs"


def intraclass_rows(answers: pd.DataFrame) -> list[Row]:
    _require_crossing(answers)
    if exact := _without_noise(answers):
        method = "none, since the ratings have no noise"
        return [(metric, value, np.nan, np.nan, method) for metric, value in exact.items()]
    fit = fit_spec(answers, "null", "crossed", [])
    require(fit.converged, "The variance components did not converge.")
    single, mean = intraclass(
        fit.variances, answers["item"].value_counts().to_numpy(), answers["rater"].nunique()
    )
    method = "F distribution, over items and raters"
    return [("icc_single", *single, method), ("icc_mean", *mean, method)]


def _without_noise(answers: pd.DataFrame) -> dict[str, float]:
    """No mixed model fits raters who differ by a constant at most, as a model's personas may."""
    by_item, by_rater = (answers.groupby(unit)["rating"] for unit in ("item", "rater"))
    if by_item.nunique().max() == 1:
        return {"icc_single": 1.0, "icc_mean": 1.0}
    fitted = by_item.transform("mean") + by_rater.transform("mean") - answers["rating"].mean()
    complete = len(answers) == by_item.ngroups * by_rater.ngroups
    if not complete or (answers["rating"] - fitted).abs().max() > 1e-12:
        return {}
    item, rater = by_item.mean().var(), by_rater.mean().var()
    return {
        "icc_single": item / (item + rater),
        "icc_mean": item / (item + rater / by_rater.ngroups),
    }


def _level_correlation(summary: pd.DataFrame, rng: np.random.Generator, resamples: int) -> Row:
    require(len(summary), "The items have no harm level.")
    require(summary["harm_level"].nunique() > 1, "Every item has the same harm level.")
    require(summary["mean"].nunique() > 1, "Every item has the same mean rating.")
    # Equal means must tie, whatever order their ratings were summed in.
    level, mean = summary["harm_level"].to_numpy(), summary["mean"].to_numpy().round(12)
    interval = percentile_interval(
        lambda drawn: spearman(level[drawn], mean[drawn]), len(level), rng, resamples
    )
    return "spearman_level", spearman(level, mean), *interval, OVER_ITEMS
