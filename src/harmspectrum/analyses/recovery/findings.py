"""How many of the planted effects are recovered."""

from collections.abc import Iterator

from harmspectrum.analyses.recovery.words import planted_effects
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    recovery = results.tables["recovery"]
    planted = planted_effects(recovery)
    estimated = planted.dropna(subset="recovered")
    spurious = recovery.query("planted == 0 and kind != 'traits'")
    yield (
        f"In simulated ratings, {planted['found'].sum()} of {len(planted)} planted effects are "
        "found, with a 95% interval that excludes zero on the planted side. The interval holds "
        f"the planted value for {estimated['covered'].sum()} of the {len(estimated)} that have "
        "one; about one in twenty should miss by chance. Terms that the Lasso kept although they "
        f"were not planted: {len(spurious) or 'none'}."
    )
