"""Which of the interactions that PluriHarms's method finds survive the default test."""

from collections.abc import Iterator

from harmspectrum.analyses.regressions.words import named_effects, stated
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    kept = results.tables["robustness"].query("model == 'trait_by_feature'").set_index("term")
    if "replication" not in results.tables or kept.empty:
        return
    slopes = results.tables["coefficients"].query(
        "spec == 'slopes' and converged and q_value < 0.05"
    )
    held = kept[kept["q_value"] < 0.05].reset_index()
    text = (
        f"Of the {len(kept)} trait-by-feature terms that the Lasso keeps, q is under 0.05 for "
        f"{len(slopes) or 'none'} with random slopes. The ends of a scale can make such terms, "
        "and by the default test, which allows for that, "
        + (f"these survive: {named_effects(held, labels)}." if len(held) else "none survives.")
    )
    changes = [
        f"{labels(row.term)} goes from {row.estimate:+.3f} to {now.estimate:+.3f} "
        f"({stated('p', now.p_value)}, {stated('q', now.q_value)})"
        for row in slopes.itertuples()
        if not (now := kept.loc[row.term]).isna()["p_value"]
    ]
    yield f"{text} {joined(changes)}." if changes else text
