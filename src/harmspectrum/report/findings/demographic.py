"""The two stages of Demo-SafetyBench, in sentences."""

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import Results


def findings(results: Results, labels: Labels) -> list[str]:
    return []
