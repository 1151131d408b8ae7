"""The explorer has no step. It is worked out when the report is written."""

from harmspectrum.declarations.steps import Analysis

ANALYSIS = Analysis(shown_with=("ratings",), section_uses=(".prompts",))
