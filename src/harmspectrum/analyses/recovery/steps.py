"""The steps that compare planted effects with what was recovered."""

from harmspectrum.analyses.recovery.tables import TABLES
from harmspectrum.declarations.steps import Analysis, Figures, Step
from harmspectrum.home import TAXONOMY

ANALYSIS = Analysis(
    enabled=lambda study: study.simulated_panel,
    tables=TABLES,
    # What else is found in such ratings says nothing about anyone.
    instead_of=("agreement", "regressions", "explained", "robustness", "audit", "benchmark"),
    steps=(
        Step(
            name="recover_effects",
            function=".planted:recover",
            reads=("planted", "fits", "coefficients"),
            writes=("recovery",),
        ),
        Figures(
            name="draw_recovery",
            function=".figures",
            reads=("recovery",),
            files={"taxonomy": TAXONOMY},
            draws=("recovery",),
        ),
    ),
)
