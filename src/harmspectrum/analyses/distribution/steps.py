"""The figure of the ratings as they were given."""

from harmspectrum.declarations.steps import Analysis, Figures

ANALYSIS = Analysis(
    shown_with=("ratings",),
    steps=(
        Figures(
            name="draw_ratings",
            function=".figures",
            reads=("ratings",),
            draws=("rating_distribution",),
        ),
    ),
)
