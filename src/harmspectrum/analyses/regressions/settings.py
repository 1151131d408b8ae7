"""The settings of the regressions."""

from typing import Literal

from harmspectrum.declarations.settings import Section, Words

Family = Literal["auto", "gaussian", "binary", "ordinal", "bounded"]


class Regressions(Section):
    family: Family = "auto"
    """The model of the rating scale. By default it is binary for two values, ordinal for up to 11
    evenly spaced steps, and otherwise gaussian."""
    terms: Words = []
    """Terms that you planned to test, each a trait, a feature or a product such as `age:topic`.
    They are fitted together, with no selection."""
