"""Which features and traits move the ratings, by the default tests."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from harmspectrum.analyses.regressions.tables import FAMILY_NOTE
from harmspectrum.analyses.regressions.words import MODELS_OF_SCALES, named_effects, stated, unit
from harmspectrum.errors import counted
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined

LEVEL = 0.05
# A scan's noun, and how its terms were tested.
SCANS = {
    "features": ("feature term", ""),
    "trait_pairs": ("trait pair", ", each tested alone beside the main effects"),
    "trait_by_feature": (
        "trait-by-feature term",
        ", each tested alone with allowance for the scale and for raters' own slopes",
    ),
}


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    tables = results.tables
    rows = tables["coefficients"].query("is_default")
    if len(rows):
        family, notes = rows["family"].iloc[0], tables["regression_notes"]
        yield (
            f"{notes.loc[notes['analysis'] == FAMILY_NOTE, 'note'].iloc[0]} They come from "
            f"{MODELS_OF_SCALES[family]} mixed models with an intercept for each rater and prompt. "
            f"Effects are in {unit(family)}, for one SD of a number or for a category. A q-value "
            "is a p-value corrected for false discoveries."
        )
        of = dict(iter(rows.groupby("model")))
        if "planned" in of:
            yield _planned(tables["planned_tests"], of["planned"], labels)
        if len(tables["trait_tests"]):
            yield _traits(tables["trait_tests"], of["traits"], labels)
        yield from (_scan(of[model], *SCANS[model], labels) for model in SCANS if model in of)
    # Only PluriHarms itself has a paper to be compared with.
    if "replication" in tables:
        fits = tables["fits"].query("converged")
        yield from _reconstructed(fits, tables["coefficients"], labels)


def _effect(row: Any) -> str:
    return f"{row.estimate:+.2f}, 95% interval {row.ci_low:+.2f} to {row.ci_high:+.2f}"


def _planned(tests: pd.DataFrame, rows: pd.DataFrame, labels: Labels) -> str:
    # The columns are in the order of their terms.
    first = rows.iloc[tests["df"].cumsum() - tests["df"]].itertuples()
    parts = [
        f"{labels(test.term)} ({_effect(row) if test.df == 1 else f'{test.df} contrasts'}; "
        f"{stated('p', test.p_value)}{f', {q}' if len(tests) > 1 else ''})"
        for test, row in zip(tests.itertuples(), first, strict=True)
        for q in [stated("q", test.q_value)]
    ]
    return f"Planned terms, tested with no selection: {joined(parts, len(parts))}."


def _traits(tests: pd.DataFrame, rows: pd.DataFrame, labels: Labels) -> str:
    def described(test: Any) -> str:
        evidence = f"{stated('p', test.p_value)}, {stated('q', test.q_value)}"
        if pd.isna(test.reference):
            (row,) = rows[rows["term"] == test.trait].itertuples()
            return f"{labels(test.trait)} ({_effect(row)}; {evidence})"
        row = next(
            rows[rows["term"].str.startswith(f"{test.trait}[")].sort_values("p_value").itertuples()
        )
        contrast = f"{row.term[len(test.trait) + 1 : -1]} against {test.reference}"
        if test.df > 1:
            contrast = f"the clearest of {test.df} contrasts is {contrast}"
        counts = test.counts.replace("; ", ", ")
        return f"{labels(test.trait)} ({evidence}; {contrast}: {_effect(row)}; raters in {counts})"

    tests = tests.sort_values("p_value")
    held = tests[tests["q_value"] < LEVEL]
    nominal = tests[(tests["p_value"] < LEVEL) & (tests["q_value"] >= LEVEL)]
    text = (
        f"Of {counted(len(tests), 'trait')} of {counted(tests['n_raters'].max(), 'rater')}, q is "
        f"under 0.05 for {len(held) or 'none'}"
    )
    text += f": {joined([*map(described, held.itertuples())])}." if len(held) else "."
    if len(nominal):
        named = joined([*map(described, nominal.itertuples())])
        text += f" Only before the correction is p under 0.05 for {named}."
    elif held.empty:
        text += f" The smallest p is that of {described(next(tests.itertuples()))}."
    if len(held) < len(tests):
        text += " A trait that is not significant may still have an effect too small to detect."
    return text


def _scan(rows: pd.DataFrame, noun: str, how: str, labels: Labels) -> str:
    held = rows[rows["q_value"] < LEVEL]
    if not how:
        alone = rows["spec"].str.endswith("_score").any()
        how = ", each tested alone" if alone else ", fitted together"
    return f"Of {counted(len(rows), noun)}{how if len(rows) > 1 else ''}, q is under 0.05 for " + (
        f"{len(held)}: {named_effects(held, labels)}." if len(held) else "none."
    )


def _reconstructed(fits: pd.DataFrame, coefficients: pd.DataFrame, labels: Labels) -> Iterator[str]:
    """Say what the paper's own models give, as we reconstruct them."""
    by_model = fits.set_index(["model", "spec"])
    if {("features", "published"), ("features", "crossed")} <= set(by_model.index):
        kept = coefficients.query("model == 'features' and spec == 'crossed' and selected")
        published, crossed = (by_model.loc["features", each] for each in ("published", "crossed"))
        yield (
            f"Features of the prompt have a marginal R² of {published['r2_marginal']:.3f} under "
            f"the reconstructed spec, with {counted(published['n_terms'], 'term')} kept, and of "
            f"{published['r2_crossed']:.3f} with the same terms and a random intercept per prompt. "
            "With random intercepts for both raters and prompts, the Lasso keeps "
            f"{len(kept) or 'none'} (R² {crossed['r2_marginal']:.3f})"
            + (f": {named_effects(kept, labels)}." if len(kept) else ".")
        )
    if ("traits", "published") in by_model.index:
        terms = coefficients.query(
            "model == 'traits' and spec == 'published' and term != 'intercept'"
        )
        yield (
            "Traits of the rater have a marginal R² of "
            f"{by_model.at[('traits', 'published'), 'r2_marginal']:.4f} under the reconstructed "
            "spec. It treats one person's ratings as independent, and so gives p < 0.05 for "
            f"{terms['p_value'].lt(LEVEL).sum()} of {counted(len(terms), 'term')}."
        )
