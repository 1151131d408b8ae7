"""The figure of a survey's screening. Collecting ratings is left to rules in workflow/rules."""

from harmspectrum.declarations.steps import Analysis, Figures, has_source
from harmspectrum.ratings.tables import TABLES

ANALYSIS = Analysis(
    needs=has_source("survey"),
    tables=TABLES,
    shown_with=("quality",),
    section_uses=(".words",),
    steps=(
        Figures(
            name="draw_screening",
            function=".figures",
            reads=("quality", "exclusions"),
            draws=("screening",),
        ),
    ),
)
