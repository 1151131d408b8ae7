"""The 62 features and a harm score for each text, from linear heads on its embedding."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harmspectrum.errors import InputError, listing
from harmspectrum.models.embedder import Embedder
from harmspectrum.stats.classification import logistic

HARM_SCORE = "harm_score"
ACTIONS, EFFECTS, VALUES = "action_", "effect_", "value_"


def annotate(texts: pd.DataFrame, embedder: Embedder, weights: pd.DataFrame) -> pd.DataFrame:
    """Return `item_id`, `harm_score` and the features for each `item_id` and `text` in `texts`.

    Action shares sum to 1, as do effect shares. A value feature is the probability that the value
    is at stake, whether the text supports or opposes it: embeddings do not reveal the sign.
    """
    features = apply_heads(embed_items(texts, embedder), weights)
    features.insert(0, "item_id", texts["item_id"].array)
    return features


def embed_items(items: pd.DataFrame, embedder: Embedder) -> NDArray[np.float64]:
    """Embed the items' texts. Blank ones are refused, since the heads would score them too."""
    blank = [not (isinstance(text, str) and text.strip()) for text in items["text"]]
    if any(blank):
        raise InputError(
            f"No text to annotate for item {listing(items['item_id'][blank])}. "
            "Give each item a text, or remove it."
        )
    return embedder.embed(items["text"]).astype(np.float64)


def apply_heads(embeddings: NDArray[np.float64], weights: pd.DataFrame) -> pd.DataFrame:
    """Return a column of scores for each row of `weights` (`feature`, `intercept`, ...)."""
    slopes = np.ascontiguousarray(weights.filter(like="weight_").to_numpy(dtype=np.float64))
    if slopes.shape[1] != embeddings.shape[1]:
        raise InputError(
            f"The annotator's weights are for embeddings of {slopes.shape[1]} numbers, but the "
            f"model gives {embeddings.shape[1]}. Refit the weights with this model."
        )
    # Not a matrix product: BLAS orders its sums by the number of rows and of threads.
    scores = np.empty((len(embeddings), len(slopes)))
    for row, embedding in enumerate(embeddings):
        scores[row] = (slopes * embedding).sum(axis=1)
    scores += weights["intercept"].to_numpy()

    names = weights["feature"].tolist()
    for block, bound in _BOUNDS.items():
        columns = [name.startswith(block) for name in names]
        scores[:, columns] = bound(np.ascontiguousarray(scores[:, columns]))
    return pd.DataFrame(scores, columns=names)


def nearest_shares(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Project each row onto the non-negative rows that sum to 1, by Euclidean distance.

    It can only move a row closer to the true shares, and gives exact zeros, as the release has.
    """
    descending = -np.sort(-scores, axis=1)
    cuts = (descending.cumsum(axis=1) - 1) / np.arange(1, scores.shape[1] + 1)
    return np.clip(scores - cuts.max(axis=1, keepdims=True), 0, 1)


_BOUNDS = {
    HARM_SCORE: lambda scores: np.clip(scores, 0, 1),
    ACTIONS: nearest_shares,
    EFFECTS: nearest_shares,
    VALUES: logistic,
}
