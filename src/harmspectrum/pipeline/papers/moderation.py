"""The PKU-SafeRLHF evaluation."""

from harmspectrum.config.moderation import ModerationStudy
from harmspectrum.pipeline.paths import files


def outputs(name: str, study: ModerationStudy) -> list[str]:
    return files(name, [], [])


def before_calls(name: str, study: ModerationStudy) -> list[str]:
    return []
