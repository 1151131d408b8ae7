"""The settings of a study of the PluriHarms release."""

from typing import Literal

from harmspectrum.analyses.study_settings import RatedStudy


class ReleasedStudy(RatedStudy):
    source: Literal["pluriharms"]
    """The PluriHarms release."""

    @property
    def benchmarked(self) -> bool:
        return self.benchmark.enabled is not False
