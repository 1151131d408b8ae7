"""The settings of the slow checks."""

from typing import Annotated

from pydantic import Field

from harmspectrum.declarations.settings import Section


class Power(Section):
    effects: list[Annotated[float, Field(gt=0)]] = Field(
        [0.02, 0.05, 0.1, 0.2], min_length=1, max_length=20
    )
    """The effects to plan for, in SDs of the rating per SD of the term."""
    target: float = Field(0.8, gt=0.05, lt=1)
    """The power to reach."""


class Audit(Section):
    resamples: int = Field(100, ge=1, le=100_000)
    """Resamples of raters and items on which the Lasso is run again."""
    runs: int = Field(500, ge=2, le=1_000_000)
    """Simulated data sets in which every null is true."""
    power: Power = Power()
