"""The steps of the audit. It runs only when it is asked for."""

from harmspectrum.analyses.audit.settings import Audit
from harmspectrum.analyses.audit.tables import TABLES
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Step
from harmspectrum.home import TAXONOMY

ANALYSIS = Analysis(
    on_request=True,
    settings={"audit": Audit},
    tables=TABLES,
    # A study with regressions and no audit is told how to get one.
    shown_with=("fits",),
    section_uses=(".words",),
    steps=(
        Step(
            name="resample_lasso",
            function=".stability:selection_stability",
            reads=STUDY,
            writes=("stability",),
            settings=("audit.resamples", "seed"),
            heavy=True,
            threads=4,
        ),
        Step(
            name="simulate_nulls",
            function=".calibration:false_positive_rates",
            reads=(*STUDY, "coefficients"),
            writes=("calibration",),
            settings=("audit.runs", "seed"),
            heavy=True,
            threads=4,
        ),
        Step(
            name="analyse_power",
            function=".power:power_analysis",
            reads=(*STUDY, "fits", "coefficients"),
            writes=("power", "sample_sizes"),
            settings=("audit.power.effects", "audit.power.target"),
        ),
        Figures(
            name="draw_audit",
            function=".figures",
            reads=(*TABLES, "robustness", "codebook"),
            files={"taxonomy": TAXONOMY},
            draws=("false_positives", "selection_stability", "power_curves"),
        ),
    ),
)
