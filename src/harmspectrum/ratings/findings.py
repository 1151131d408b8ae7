"""How many people passed the screening."""

from collections.abc import Iterator

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    quality = results.tables["quality"]
    screened = quality.loc[~quality["state"].isin(["declined", "withdrawn"]), "included"]
    yield f"People who passed the screening: {screened.sum():,} of {len(screened):,}."
