"""The steps that fit and draw the regressions."""

from harmspectrum.analyses.regressions.settings import Regressions
from harmspectrum.analyses.regressions.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Step
from harmspectrum.home import TAXONOMY

ANALYSIS = Analysis(
    tables=TABLES,
    settings={"regressions": Regressions},
    section_uses=(".words",),
    steps=(
        Step(
            name="fit_regressions",
            function=".fits:regress",
            reads=STUDY,
            writes=tuple(TABLES),
            settings=("regressions.family", "regressions.terms"),
            heavy=True,
        ),
        Figures(
            name="draw_regressions",
            function=".figures",
            reads=("fits", "coefficients", "lasso_path", "codebook"),
            files={"taxonomy": TAXONOMY},
            draws=(
                "model_comparison",
                "lasso_path",
                "feature_effects",
                "trait_effects",
                "trait_pair_effects",
                "trait_by_feature_effects",
            ),
        ),
    ),
)
