"""SHARP's risk profiles."""

from harmspectrum.config.risk import RiskStudy
from harmspectrum.pipeline.paths import files


def outputs(name: str, study: RiskStudy) -> list[str]:
    return files(name, [], [])


def before_calls(name: str, study: RiskStudy) -> list[str]:
    return []
