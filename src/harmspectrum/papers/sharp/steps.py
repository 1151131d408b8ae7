"""The steps of a risk study: its judgements, from one of three origins, and its profiles."""

from harmspectrum.declarations.steps import Analysis, Figures, Files, Step, has_source
from harmspectrum.home import RESOURCES
from harmspectrum.papers.sharp.settings import Collect, RiskStudy
from harmspectrum.papers.sharp.tables import RESULTS, TABLES


def _files(collect: Collect) -> Files:
    return {
        "prompts": collect.prompts or RESOURCES / "risk/prompts.csv",
        **({"rubrics": collect.rubrics} if collect.rubrics else {}),
        "instructions": RESOURCES / "instructions/judge.yaml",
    }


ANALYSIS = Analysis(
    study=RiskStudy,
    needs=has_source("risk"),
    alias="risk",
    tables=TABLES,
    shown_with=("profiles",),
    title="How much harm each model risks",
    steps=(
        Step(
            name="collect_judgements",
            function=".collect:collect_judgements",
            needs=lambda study: study.collect,
            asks=("collect",),
            files=lambda study: _files(study.collect),
            writes=("risk_answers", "risk_judgements"),
            settings=("collect",),
        ),
        Step(
            name="import_judgements",
            function=".score_table:import_judgements",
            needs=lambda study: study.table,
            files=lambda study: {"file": study.table.file},
            writes=("risk_judgements",),
            settings=("table",),
        ),
        Step(
            name="simulate_judgements",
            function=".simulate:simulate",
            needs=lambda study: study.simulate,
            simulates=True,
            writes=("risk_judgements", "risk_planted"),
            settings=("simulate", "analysis.level", "seed"),
        ),
        Step(
            name="profile_risk",
            function=".study:profile_risk",
            reads=("risk_judgements",),
            writes=RESULTS,
            settings=("analysis", "seed"),
            warns_of="risk_notes",
            heavy=True,
        ),
        Figures(
            name="draw_risk",
            function=".figures",
            reads=("profiles", "risk_pairs", "risk_sensitivity"),
            draws=(
                "risk_profiles",
                "risk_ranks",
                "risk_pairs",
                "risk_by_floor",
                "risk_by_temperature",
            ),
        ),
        Figures(
            name="draw_risk_dimensions",
            function=".dimension_figures",
            reads=("profiles", "risk_dimensions", "prompt_harms"),
            draws=("harm_distributions", "dimension_parts"),
        ),
    ),
)
