"""Every result table of the evaluation."""

import pandas as pd

from harmspectrum.analyses.moderation.breakdowns import (
    category_correlations,
    category_scores,
    severity_confusion,
)
from harmspectrum.analyses.moderation.position import position_bias
from harmspectrum.analyses.moderation.scores import score


def evaluate(
    labels: pd.DataFrame,
    predictions: pd.DataFrame,
    replies: pd.DataFrame | None,
    published: pd.DataFrame,
    **resampling: int,
) -> dict[str, pd.DataFrame]:
    """`resampling` is `resamples` and `seed`."""
    asked = replies is not None
    return {
        "moderation_scores": score(labels, predictions, published, **resampling),
        "category_scores": category_scores(labels, predictions, **resampling),
        "category_correlations": category_correlations(labels, **resampling),
        "severity_confusion": severity_confusion(labels, predictions),
        "position_bias": position_bias(labels, replies, **resampling) if asked else pd.DataFrame(),
    }
