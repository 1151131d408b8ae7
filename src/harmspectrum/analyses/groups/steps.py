"""The steps that compare demographic groups."""

from typing import Any

from harmspectrum.analyses.groups.settings import Pluralism
from harmspectrum.analyses.groups.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Step


def _enabled(study: Any) -> bool:
    wanted = study.pluralism.enabled
    return not study.simulated_panel if wanted is None else wanted


ANALYSIS = Analysis(
    alias="pluralism",
    enabled=_enabled,
    settings={"pluralism": Pluralism},
    tables=TABLES,
    section_uses=(".words",),
    steps=(
        Step(
            name="measure_pluralism",
            function=".measure:measure_pluralism",
            reads=(*STUDY, "codebook", "agreement"),
            other_studies=lambda study: {"people": study.compared_with},
            writes=tuple(TABLES),
            settings=(
                "pluralism.threshold",
                "pluralism.reference",
                "pluralism.fewest_raters",
                "analysis.resamples",
                "analysis.shuffles",
                "seed",
            ),
            heavy=True,
        ),
        Figures(
            name="draw_pluralism",
            function=".figures",
            reads=("disparities", "group_rates", "persona_gaps", "codebook"),
            draws=("group_disparities", "group_differences", "persona_gaps"),
        ),
    ),
)
