"""Where each table and figure lies within a study's folder."""

from pathlib import Path

STUDY = ("items", "raters", "ratings")
CURATION = ("curated", "curation_comparison", "curation_history", "curation_balance")
ANNOTATIONS = ("annotations", "harm_trees", "value_stances")
SCREENING = ("exclusions", "quality", "raw_ratings", "subscales", "loadings")
COLLECTED = (*SCREENING, "import_notes")
AGREEMENT = (
    "item_summary",
    "levels",
    "level_trends",
    "agreement",
    "decomposition",
    "contested",
    "agreement_notes",
)
REGRESSIONS = ("fits", "coefficients", "lasso_path", "regression_notes")
ORDER = ("order_effects", "order_curves", "order_notes")
ANALYSES = (*AGREEMENT, *REGRESSIONS, *ORDER, "robustness")
AUDIT = ("stability", "calibration", "power", "sample_sizes")

_FOLDERS = {
    "build": (
        "seeds",
        "variants",
        "features",
        "level_checks",
        "duplicates",
        "losses",
        *CURATION,
        *ANNOTATIONS,
    ),
    "benchmark": ("splits", "predictions", "model_predictions", "choices", "scores"),
    "analysis": (*ANALYSES, "recovery"),
    "audit": AUDIT,
    "survey": SCREENING,
}

# The functions that draw, by their module in report/figures.
FIGURES = {
    "expand": ("variant_lengths",),
    "annotate": ("harm_scores",),
    "annotator": ("annotator_accuracy",),
    "deduplicate": ("duplicate_losses",),
    "curate": ("curation_search", "curation_balance"),
    "ratings": ("rating_distribution",),
    "agreement": ("level_validation", "disagreement", "agreement", "decomposition"),
    "regressions": (
        "model_comparison",
        "lasso_path",
        "feature_effects",
        "trait_effects",
        "trait_pair_effects",
        "trait_by_feature_effects",
    ),
    "recovery": ("recovery",),
    "replication": ("replication",),
    "benchmark": ("benchmark_scores", "shot_sweep"),
    "screening": ("screening",),
    "checks": ("permutation_tests", "order_effects", "contested_prompts"),
    "audit": ("false_positives", "selection_stability", "power_curves"),
}
ANALYSIS_FIGURES = ("ratings", "agreement", "regressions", "checks")


def table_path(study: Path, name: str) -> Path:
    folder = next((folder for folder, names in _FOLDERS.items() if name in names), "")
    return study / folder / f"{name}.parquet"


def figure_path(study: Path, name: str) -> Path:
    return study / "figures" / f"{name}.png"
