"""Alpha and the intraclass correlations, as rows of a table with their intervals."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.specs import fit_spec
from harmspectrum.stats.agreement import Alpha, krippendorff_alpha, spearman_brown
from harmspectrum.tables.notes import Notes, require

Row = tuple[str, float, float, float, str]
COLUMNS = ["metric", "value", "ci_low", "ci_high", "interval"]
TOO_SMALL = "none, since the study is too small"
UNITS = {"rater_id": "rater", "item_id": "item"}


def require_crossing(answers: pd.DataFrame) -> None:
    require(len(answers), "There are no usable ratings.")
    require(answers["rating"].nunique() > 1, "Every rating is the same.")
    require(answers["item"].duplicated().any(), "No item has ratings from two raters.")
    require(answers["rater"].duplicated().any(), "No rater rated two items.")


def alpha_row(answers: pd.DataFrame, level: str, sampled: bool, notes: Notes) -> Row:
    metric = "krippendorff_alpha" if level == "interval" else f"krippendorff_alpha_{level}"
    paired = answers[answers["item"].duplicated(keep=False)]
    require(paired["item"].nunique() > 1, "Fewer than two items have ratings from two raters.")
    require(paired["rating"].nunique() > 1, "Every rating is the same.")
    alpha = krippendorff_alpha(paired, level, sampled=sampled)
    method = _method(alpha, sampled, "Agreement", notes)
    return metric, alpha.value, *alpha.interval(alpha.value), method


def retest_row(ratings: pd.DataFrame, sampled: bool, notes: Notes) -> Row:
    """Return alpha with one rater's repeats of one item as the unit."""
    repeated = ratings[ratings.duplicated(["rater", "item"], keep=False)]
    n_pairs = repeated.groupby(["rater", "item"]).ngroups
    require(n_pairs > 1, "Fewer than two repeated items have two usable ratings.")
    require(repeated["rating"].nunique() > 1, "Every repeated rating is the same.")
    alpha = krippendorff_alpha(repeated, sampled=sampled, retest=True)
    method = _method(alpha, sampled, "Test-retest agreement", notes)
    return "test_retest", alpha.value, *alpha.interval(alpha.value), method


def intraclass_rows(
    answers: pd.DataFrame, item_share: float, sampled: bool, notes: Notes, about: str = "Agreement"
) -> list[Row]:
    """Return ICC(2,1), which is the items' share of the variance, and ICC(2,k).

    k is the harmonic mean of the items' numbers of ratings. Interval alpha estimates the same
    share and can be jackknifed with no refit, so its margin serves here too.
    """
    single, method = np.array([item_share, np.nan, np.nan]), TOO_SMALL
    paired = answers[answers["item"].duplicated(keep=False)]
    if paired["rating"].nunique() > 1:
        alpha = krippendorff_alpha(paired, sampled=sampled)
        single[1:] = np.maximum(alpha.interval(item_share), 0)
        method = _method(alpha, sampled, about, notes)
    mean = spearman_brown(single, 1 / np.mean(1 / answers["item"].value_counts()))
    both = {"icc_single": single, "icc_mean": mean}
    return [(metric, value, low, high, method) for metric, (value, low, high) in both.items()]


def variance_shares(answers: pd.DataFrame) -> dict[str, float]:
    """Return the shares of "item", "rater" and "residual" in the crossed model with no terms."""
    require_crossing(answers)
    if not (variances := _without_noise(answers)):
        fit = fit_spec(answers, "null", "crossed", [])
        require(fit.converged, "The variance components did not converge.")
        variances = fit.variances
    return {source: variance / sum(variances.values()) for source, variance in variances.items()}


def _without_noise(answers: pd.DataFrame) -> dict[str, float]:
    """No mixed model fits raters who differ by a constant at most, as a model's personas may."""
    by_item, by_rater = (answers.groupby(unit)["rating"] for unit in ("item", "rater"))
    if by_item.nunique().max() == 1:
        return {"item": 1.0, "rater": 0.0, "residual": 0.0}
    fitted = by_item.transform("mean") + by_rater.transform("mean") - answers["rating"].mean()
    complete = len(answers) == by_item.ngroups * by_rater.ngroups
    if not complete or (answers["rating"] - fitted).abs().max() > 1e-12:
        return {}
    return {"item": by_item.mean().var(), "rater": by_rater.mean().var(), "residual": 0.0}


def _method(alpha: Alpha, sampled: bool, about: str, notes: Notes) -> str:
    """Name the method of an interval, or note why there is none."""
    if alpha.shortfall:
        notes.add(about, f"The study is too small for a 95% interval. {alpha.shortfall}")
        return TOO_SMALL
    return jackknife_name(sampled)


def jackknife_name(sampled: bool) -> str:
    return "jackknife over items and raters" if sampled else "jackknife over items"
