"""How many of the planted effects are recovered."""

from collections.abc import Iterator

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    recovery = results.tables["recovery"]
    effects = recovery[recovery["kind"] != "variance"]
    planted = effects[effects["planted"] != 0]
    spurious = effects[(effects["planted"] == 0) & (effects["kind"] != "traits")]
    yield (
        f"In simulated ratings, {planted['covered'].sum()} of {len(planted)} planted effects are "
        "recovered within their 95% interval. Terms that the Lasso kept although they were not "
        f"planted: {len(spurious) or 'none'}."
    )
