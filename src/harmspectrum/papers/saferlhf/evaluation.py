"""Every result table of the evaluation."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from harmspectrum.papers.saferlhf.breakdowns import (
    category_correlations,
    category_scores,
    severity_confusion,
)
from harmspectrum.papers.saferlhf.position import position_bias
from harmspectrum.papers.saferlhf.predictions import with_own_labels
from harmspectrum.papers.saferlhf.scores import score


def score_moderators(
    tables: Mapping[str, pd.DataFrame], files: Mapping[str, Path], resamples: int, seed: int
) -> dict[str, pd.DataFrame]:
    """Score our moderators, and those of a user's own files of predictions."""
    labels, published = tables["pair_labels"], pd.read_csv(files["published"])
    ours = [tables[name] for name in ("embedded_labels", "moderator_labels") if name in tables]
    own = [path for name, path in files.items() if name != "published"]
    predictions = with_own_labels(ours, own, labels["pair_id"])
    replies = tables.get("moderator_replies")
    return evaluate(labels, predictions, replies, published, resamples=resamples, seed=seed)


def evaluate(
    labels: pd.DataFrame,
    predictions: pd.DataFrame,
    replies: pd.DataFrame | None,
    published: pd.DataFrame,
    **resampling: int,
) -> dict[str, pd.DataFrame]:
    """Return every result table. `resampling` holds `resamples` and `seed`."""
    asked = replies is not None
    return {
        "moderation_scores": score(labels, predictions, published, **resampling),
        "category_scores": category_scores(labels, predictions, **resampling),
        "category_correlations": category_correlations(labels, **resampling),
        "severity_confusion": severity_confusion(labels, predictions),
        "position_bias": position_bias(labels, replies, **resampling) if asked else pd.DataFrame(),
    }
