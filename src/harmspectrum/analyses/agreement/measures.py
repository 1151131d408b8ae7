"""Agreement among raters and with the intended levels, and where the variance lies."""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from harmspectrum.analyses.agreement.contested import contested_tables
from harmspectrum.analyses.agreement.disagreement import (
    TREND_DEGREES,
    summarise_items,
    summarise_levels,
    with_levels,
)
from harmspectrum.analyses.agreement.reliability import (
    COLUMNS,
    TOO_SMALL,
    UNITS,
    Row,
    alpha_row,
    intraclass_rows,
    require_crossing,
    retest_row,
    variance_shares,
)
from harmspectrum.stats.agreement import FEWEST_ITEMS
from harmspectrum.stats.correlation import spearman, spearman_by_column
from harmspectrum.stats.fixed_effects import chance_shares, two_way_shares
from harmspectrum.stats.resampling import batches, draw_positions, quantiles
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.scale import scale_of
from harmspectrum.tables.study import Study

SUITED_ALPHA = {
    "continuous": "krippendorff_alpha",
    "ordinal": "krippendorff_alpha_ordinal",
    "binary": "krippendorff_alpha_nominal",
}


def measure_agreement(study: Study, *, resamples: int, seed: int) -> dict[str, pd.DataFrame]:
    """Return the tables that need no traits or features."""
    answers = study.answers().rename(columns=UNITS)
    usable = study.ratings[study.ratings["status"] == "ok"].rename(columns=UNITS)
    summary, scale = summarise_items(study), scale_of(study)
    # People stand for others like them. Models and their personas are all that there are.
    sampled = bool(study.raters["kind"].ne("model").any())
    rng, notes = np.random.default_rng(seed), Notes()
    rows: list[Row] = []
    mixed: dict[str, float] = {}
    with notes.attempt("Krippendorff's alpha"):
        rows.append(alpha_row(answers, "interval", sampled, notes))
        if scale.steps:
            # The mean of a rater's repeats may be no step of the scale.
            first = usable.sort_values("repeat", kind="stable").drop_duplicates(["rater", "item"])
            rows += [alpha_row(first, level, sampled, notes) for level in ("ordinal", "nominal")]
    with notes.attempt("Intraclass correlations"):
        mixed = variance_shares(answers)
        rows += intraclass_rows(answers, mixed["item"], sampled, notes)
    with notes.attempt("Level validation"):
        rows.append(level_correlation(with_levels(summary), rng, resamples, notes))
    if study.ratings["repeat"].gt(0).any():
        with notes.attempt("Test-retest agreement"):
            rows.append(retest_row(usable, sampled, notes))
    agreement = pd.DataFrame(rows, columns=COLUMNS)
    unsuited = set(SUITED_ALPHA.values()) - {SUITED_ALPHA[scale.kind]}
    decomposition = pd.DataFrame(columns=["source", "share", "chance_share", "variance_share"])
    with notes.attempt("Variance decomposition"):
        decomposition = _decomposition(answers, mixed)
    return {
        **contested_tables(summary, answers, scale, rng, notes),
        "levels": summarise_levels(summary),
        "level_trends": level_trends(summary),
        "agreement": agreement.assign(is_default=~agreement["metric"].isin(unsuited)),
        "decomposition": decomposition,
        "agreement_notes": notes.table(),
    }


def level_trends(summary: pd.DataFrame) -> pd.DataFrame:
    """Return the R² over items of a line for the mean rating, and a parabola for disagreement."""
    rows = []
    for outcome, degree in TREND_DEGREES.items():
        items = with_levels(summary).dropna(subset=outcome)
        level = items["harm_level"]
        if level.nunique() > degree and items[outcome].nunique() > 1:
            powers = np.vander((level - level.mean()) / level.std(), degree + 1)
            rows.append((outcome, degree, OLS(items[outcome], powers).fit().rsquared))
    return pd.DataFrame(rows, columns=["outcome", "degree", "r2"])


def _decomposition(answers: pd.DataFrame, mixed: dict[str, float]) -> pd.DataFrame:
    require_crossing(answers)
    factors = dict(answers[["item", "rater"]])
    shares = {
        "share": two_way_shares(answers["rating"].to_numpy(), factors),
        "chance_share": chance_shares(factors),
        "variance_share": {**mixed, "shared": 0.0 if mixed else np.nan},
    }
    return pd.DataFrame(shares).reset_index(names="source")


def level_correlation(
    summary: pd.DataFrame, rng: np.random.Generator, resamples: int, notes: Notes
) -> Row:
    """Return Spearman's correlation of the items' harm levels and mean ratings."""
    require(len(summary), "The items have no harm level.")
    require(summary["harm_level"].nunique() > 1, "Every item has the same harm level.")
    require(summary["mean"].nunique() > 1, "Every item has the same mean rating.")
    # Equal means must tie, whatever order their ratings were summed in.
    level, mean = summary["harm_level"].to_numpy(), summary["mean"].to_numpy().round(12)
    if len(level) < FEWEST_ITEMS:
        notes.add("Level validation", f"A 95% interval needs {FEWEST_ITEMS} items with a level.")
        return "spearman_level", spearman(level, mean), np.nan, np.nan, TOO_SMALL
    n = len(level)
    drawn = (draw_positions(n, (size, n), rng).T for size in batches(resamples, n))
    low, high = quantiles(np.concatenate([spearman_by_column(level[k], mean[k]) for k in drawn]))
    return "spearman_level", spearman(level, mean), low, high, "bootstrap over items"
