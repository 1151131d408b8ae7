"""The figure of the annotator's accuracy. Its results lie in a folder of their own."""

from harmspectrum.declarations.steps import Analysis, Figures, has_source
from harmspectrum.prompts.annotator.tables import TABLES

ANALYSIS = Analysis(
    needs=has_source("annotator"),
    tables=TABLES,
    shown_with=("accuracy", "harm_check"),
    title="The annotator",
    steps=(
        Figures(
            name="draw_annotator",
            function=".figures",
            reads=("accuracy",),
            draws=("annotator_accuracy",),
        ),
    ),
)
