"""The step that holds each R² against chance and against held-out data."""

from harmspectrum.analyses.explained.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Step

ANALYSIS = Analysis(
    tables=TABLES,
    section_uses=("..regressions.words",),
    steps=(
        Step(
            name="check_r2",
            function=".checks:check_r2",
            reads=(*STUDY, "fits", "coefficients"),
            writes=tuple(TABLES),
            settings=("analysis.shuffles", "seed"),
        ),
    ),
)
