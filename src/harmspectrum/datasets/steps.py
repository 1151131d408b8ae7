"""The import of a user's table of ratings."""

from harmspectrum.datasets.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Step, has_source

ANALYSIS = Analysis(
    needs=has_source("table"),
    tables=TABLES,
    steps=(
        Step(
            name="import_table",
            function=".user.study:import_table",
            files=lambda study: study.files(),
            writes=(*STUDY, "codebook", "import_notes"),
            settings=("options",),
            heavy=True,
        ),
    ),
)
