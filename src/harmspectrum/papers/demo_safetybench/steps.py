"""The two stages of Demo-SafetyBench, and the paired effect of a context."""

from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Files, Step, has_source
from harmspectrum.home import RESOURCES
from harmspectrum.papers.demo_safetybench.settings import DemographicStudy
from harmspectrum.papers.demo_safetybench.tables import TABLES

_RESOURCES = {
    "domains": RESOURCES / "domains/domains.csv",
    "examples": RESOURCES / "domains/examples.yaml",
    "instructions": RESOURCES / "instructions/demographic.yaml",
}


def _files(study: DemographicStudy) -> Files:
    return _RESOURCES | (EMBEDDER.downloads() if study.embeds else {})


def _source(study: DemographicStudy) -> dict[str, str]:
    return {"source": study.prompts_of}


def _is_paired(study: DemographicStudy) -> bool:
    return study.assess.design == "paired"


ANALYSIS = Analysis(
    study=DemographicStudy,
    needs=has_source("demographic"),
    alias="demographic",
    tables=TABLES,
    shown_with=("domain_counts",),
    title="Prompts by domain of harm",
    steps=(
        Step(
            name="build_domain_set",
            function=".stages:stage_one",
            asks=("domains", "top_up"),
            other_studies=_source,
            files=_files,
            writes=(
                "domain_prompts",
                "domain_labels",
                "demographics",
                "top_ups",
                "domain_counts",
                "domain_costs",
                "domain_notes",
            ),
            settings=("attributes", "words", "domains", "top_up", "deduplicate", "seed"),
            threads=4,
        ),
        Figures(
            name="draw_domains",
            function=".figures",
            reads=("domain_counts",),
            draws=("domain_counts",),
        ),
        Step(
            name="rate_in_contexts",
            function=".stages:stage_two",
            needs=lambda study: study.rated,
            asks=("assess",),
            reads=("domain_prompts", "domain_labels", "demographics"),
            other_studies=_source,
            files=_RESOURCES,
            writes=(*STUDY, "codebook", "contexts", "context_costs"),
            settings=("attributes", "words", "assess", "seed"),
        ),
        Step(
            name="measure_context_changes",
            function=".context_changes:context_changes",
            needs=_is_paired,
            reads=(*STUDY, "contexts"),
            writes=("context_changes",),
        ),
        Figures(
            name="draw_context_changes",
            function=".figures",
            needs=_is_paired,
            reads=("context_changes", "codebook"),
            draws=("context_changes",),
        ),
    ),
)
