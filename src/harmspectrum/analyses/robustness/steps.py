"""The steps that test each term again, and draw the tests."""

from harmspectrum.analyses.robustness.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Step

ANALYSIS = Analysis(
    tables=TABLES,
    steps=(
        Step(
            name="check_terms",
            function=".checks:check_terms",
            reads=(*STUDY, "fits", "coefficients"),
            writes=("robustness",),
            settings=("analysis.shuffles", "seed"),
            heavy=True,
        ),
        Figures(
            name="draw_checks",
            function=".figures",
            reads=("robustness",),
            draws=("permutation_tests",),
        ),
    ),
)
