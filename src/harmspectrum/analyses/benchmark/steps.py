"""The steps of the personalisation benchmark."""

from typing import Any

from harmspectrum.analyses.benchmark.settings import Benchmark
from harmspectrum.analyses.benchmark.tables import TABLES
from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.declarations.steps import STUDY, Analysis, Figures, Files, Step, numbered
from harmspectrum.home import RESOURCES


def _embedder(study: Any) -> Files:
    return dict(study.benchmark.embedder or EMBEDDER.downloads())


ANALYSIS = Analysis(
    alias="personalise",
    enabled=lambda study: study.benchmarked,
    slow=True,
    settings={"benchmark": Benchmark},
    tables=TABLES,
    shown_with=("scores",),
    section_uses=(".words",),
    steps=(
        Step(
            name="split_prompts",
            function=".splits:split_prompts",
            reads=("items",),
            writes=("splits",),
            settings=("benchmark.splits", "benchmark.test_share", "seed"),
        ),
        Step(
            name="predict_ratings",
            function=".embedded:predict_ratings",
            reads=(*STUDY, "splits"),
            files=lambda study: {
                **_embedder(study),
                "anchors": RESOURCES / "benchmark/anchors.csv",
            },
            writes=("predictions", "choices"),
            settings=("seed",),
            heavy=True,
        ),
        Step(
            name="predict_by_models",
            function=".prompted.run:predict_by_models",
            needs=lambda study: study.model_names()["benchmark.prompted"],
            asks=("benchmark.prompted",),
            reads=(*STUDY, "splits"),
            files=lambda study: {
                **_embedder(study),
                "instructions": RESOURCES / "instructions/benchmark.yaml",
                "rating": RESOURCES / "instructions/rate.yaml",
            },
            writes=("model_predictions",),
            settings=("benchmark.prompted", "seed"),
        ),
        Step(
            name="score_predictions",
            function=".user_predictions:score_predictions",
            reads=(*STUDY, "splits", "predictions"),
            reads_if_made=("model_predictions",),
            files=lambda study: numbered("own", study.benchmark.predictions),
            writes=("scores",),
            settings=("analysis.resamples", "seed"),
        ),
        Figures(
            name="draw_benchmark",
            function=".figures",
            reads=("scores",),
            draws=("benchmark_scores", "shot_sweep"),
        ),
    ),
)
