"""The two stages of Demo-SafetyBench."""

from typing import Literal

from harmspectrum.config.study import RatedStudy


class DemographicStudy(RatedStudy):
    source: Literal["demographic"]
    """The two stages of Demo-SafetyBench."""
    prompts_of: str
    """The study whose prompts and raters' demographics it starts from."""
