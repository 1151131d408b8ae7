"""The PKU-SafeRLHF evaluation."""

from typing import Literal

from harmspectrum.config.study import BaseStudy


class ModerationStudy(BaseStudy):
    source: Literal["saferlhf"]
    """The PKU-SafeRLHF evaluation."""
