"""The steps that measure and draw order effects."""

from harmspectrum.analyses.order.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Step

ANALYSIS = Analysis(
    tables=TABLES,
    section_uses=(".words",),
    steps=(
        Step(
            name="measure_order",
            function=".effects:order_effects",
            reads=STUDY,
            writes=tuple(TABLES),
        ),
        Figures(
            name="draw_order",
            function=".figures",
            reads=("order_effects", "order_curves"),
            draws=("order_effects",),
        ),
    ),
)
