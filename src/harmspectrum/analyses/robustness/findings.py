"""Which trait-by-feature terms hold under their default test."""

from collections.abc import Iterator

from harmspectrum.analyses.regressions.words import named_effects
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    robustness = results.tables["robustness"]
    terms = robustness.query("model == 'trait_by_feature'").dropna(subset="p_value")
    terms = terms[terms["converged"].astype(bool)] if len(terms) else terms
    if len(terms):
        held = terms[terms["q_value"] < 0.05]
        yield (
            f"Trait-by-feature terms kept by the Lasso: {len(terms)}. With random slopes, p is "
            f"under 0.05 for {terms['p_value'].lt(0.05).sum() or 'none'}, but these p-values come "
            "after selection. After a false-discovery correction over all candidate terms, q is "
            "under 0.05 for "
            + (f"{len(held)}: {named_effects(held, labels)}." if len(held) else "none.")
        )
