"""The steps that import the PluriHarms release and check the paper's claims."""

from harmspectrum.datasets.outside import PLURIHARMS
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Step, has_source
from harmspectrum.home import RESOURCES
from harmspectrum.papers.pluriharms.settings import ReleasedStudy
from harmspectrum.papers.pluriharms.tables import TABLES

ANALYSIS = Analysis(
    study=ReleasedStudy,
    needs=has_source("pluriharms"),
    tables=TABLES,
    title="Replication of PluriHarms",
    section_uses=(".words",),
    steps=(
        Step(
            name="import_pluriharms",
            function=".release:import_pluriharms",
            files=PLURIHARMS.downloads(),
            writes=(*STUDY, "codebook"),
        ),
        Step(
            name="replicate",
            function=".replication:replicate",
            reads=("agreement", "levels", "level_trends", "fits", "coefficients"),
            reads_if_made=("calibration",),
            files={"claims": RESOURCES / "published/pluriharms.csv"},
            writes=("replication",),
        ),
        Figures(
            name="draw_replication",
            function=".figures",
            reads=("replication",),
            draws=("replication",),
        ),
    ),
)
