"""The settings of the comparison of demographic groups."""

from typing import Literal

from pydantic import Field

from harmspectrum.declarations.settings import Section, Word


class Pluralism(Section):
    threshold: float = Field(0.5, gt=0, le=1)
    """A rating of at least this much counts as "unsafe", where no verdict was asked for."""
    reference: Literal["auto", "label", "level", "majority"] = "auto"
    """What EOD is measured against: the items' `reference` label, their intended level, or the
    panel's majority. By default, the first of these that the study has."""
    fewest_raters: int = Field(5, ge=2)
    """A smaller group of people is left out."""
    enabled: bool | None = None
    """By default it runs for every study but a simulated panel."""
    people: Word | None = None
    """Another study of the same prompts, whose raters are the real groups that this study's
    personas are compared with. For `source: demographic` it is `prompts_of` by default."""
