"""SHARP's risk profiles."""

from typing import Literal

from harmspectrum.config.study import BaseStudy


class RiskStudy(BaseStudy):
    source: Literal["risk"]
    """SHARP's risk profiles."""
