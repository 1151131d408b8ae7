"""The steps that measure and draw agreement."""

from harmspectrum.analyses.agreement.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Step

ANALYSIS = Analysis(
    tables=TABLES,
    section_uses=(".words",),
    steps=(
        Step(
            name="measure_agreement",
            function=".measures:measure_agreement",
            reads=STUDY,
            writes=tuple(TABLES),
            settings=("analysis.resamples", "seed"),
        ),
        Figures(
            name="draw_agreement",
            function=".figures",
            reads=(
                "item_summary",
                "levels",
                "level_trends",
                "agreement",
                "decomposition",
                "contested",
                "excess_contested",
                "agreement_notes",
            ),
            draws=(
                "level_validation",
                "disagreement",
                "agreement",
                "decomposition",
                "contested_prompts",
            ),
        ),
    ),
)
