"""The two stages of Demo-SafetyBench."""

from harmspectrum.config.demographic import DemographicStudy
from harmspectrum.pipeline.paths import files


def outputs(name: str, study: DemographicStudy) -> list[str]:
    return files(name, [], [])


def before_calls(name: str, study: DemographicStudy) -> list[str]:
    return []
