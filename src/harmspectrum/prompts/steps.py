"""The figures of the building stages. The stages themselves are rules in workflow/rules."""

from harmspectrum.declarations.steps import Analysis, Figures, has_source
from harmspectrum.home import TAXONOMY
from harmspectrum.prompts.tables import TABLES

ANALYSIS = Analysis(
    needs=has_source("build"),
    tables=TABLES,
    shown_with=("curated",),
    steps=(
        Figures(
            name="draw_expand", function=".figures", reads=("variants",), draws=("variant_lengths",)
        ),
        Figures(
            name="draw_annotate",
            function=".figures",
            reads=("variants", "features", "level_checks"),
            draws=("harm_scores",),
        ),
        Figures(
            name="draw_deduplicate",
            function=".figures",
            reads=("losses",),
            draws=("duplicate_losses",),
        ),
        Figures(
            name="draw_curate",
            function=".curation.figures",
            reads=("curation_comparison", "curation_history", "curation_balance"),
            files={"taxonomy": TAXONOMY},
            draws=("curation_search", "curation_balance"),
        ),
    ),
)
