"""The steps that import PKU-SafeRLHF, run the moderators and score them."""

from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.declarations.steps import Analysis, Figures, Step, has_source, numbered
from harmspectrum.home import RESOURCES
from harmspectrum.papers.saferlhf.settings import ModerationStudy
from harmspectrum.papers.saferlhf.tables import TABLES

_SCORES = (
    "moderation_scores",
    "category_scores",
    "category_correlations",
    "severity_confusion",
    "position_bias",
)

ANALYSIS = Analysis(
    study=ModerationStudy,
    needs=has_source("saferlhf"),
    alias="moderate",
    tables=TABLES,
    shown_with=("moderation_scores",),
    title="How well moderators judge harm",
    steps=(
        Step(
            name="import_saferlhf",
            function=".release:import_saferlhf",
            files=lambda study: numbered("file", study.files),
            writes=("pairs", "pair_labels"),
            settings=("sample", "folds", "seed"),
            heavy=True,
        ),
        Step(
            name="moderate_by_embeddings",
            function=".embedded:moderate_by_embeddings",
            needs=lambda study: study.embedded,
            reads=("pairs", "pair_labels"),
            files=EMBEDDER.downloads(),
            writes=("embedded_labels",),
            heavy=True,
            threads=8,
        ),
        Step(
            name="moderate_by_models",
            function=".moderators:moderate_by_models",
            needs=lambda study: study.models,
            asks=("models",),
            reads=("pairs",),
            files={"instructions": RESOURCES / "instructions/moderate.yaml"},
            writes=("moderator_replies", "moderator_labels"),
            settings=("models",),
        ),
        Step(
            name="score_moderators",
            function=".evaluation:score_moderators",
            reads=("pair_labels",),
            reads_if_made=("embedded_labels", "moderator_labels", "moderator_replies"),
            files=lambda study: {
                "published": RESOURCES / "published/saferlhf.csv",
                **numbered("own", study.predictions),
            },
            writes=_SCORES,
            settings=("resamples", "seed"),
            heavy=True,
        ),
        Figures(
            name="draw_moderation",
            function=".figures",
            reads=_SCORES,
            draws=("moderator_scores", "category_overlap", "severity_errors", "position_effects"),
        ),
    ),
)
