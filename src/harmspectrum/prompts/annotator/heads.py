"""Fit the annotator's heads: ridge regressions shrunk toward a description of each feature.

150 prompts say little about 384 weights, so a head is pulled not toward zero but toward a multiple
of its description's embedding. A block of heads (the harm score, actions, effects, values) shares
that multiple and its penalty, both chosen by the marginal likelihood of the training prompts.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harmspectrum.errors import InputError, listing
from harmspectrum.models.embedder import Embedder
from harmspectrum.prompts.annotate import ACTIONS, EFFECTS, HARM_SCORE, VALUES, embed_items
from harmspectrum.stats.directed_ridge import Array, Spectrum, directed_ridge


@dataclass(frozen=True)
class Examples:
    """What the heads learn from. Embedding is the slow part, so folds share one of these."""

    names: list[str]
    embeddings: Array  # prompts by dimensions
    targets: Array  # prompts by heads
    directions: Array  # dimensions by heads

    def take(self, rows: NDArray[np.bool_]) -> "Examples":
        return Examples(self.names, self.embeddings[rows], self.targets[rows], self.directions)

    def block(self, prefix: str) -> NDArray[np.bool_]:
        return np.array([name.startswith(prefix) for name in self.names])


def fit_heads(
    items: pd.DataFrame, ratings: pd.DataFrame, descriptions: pd.DataFrame, embedder: Embedder
) -> pd.DataFrame:
    """Fit the weights that `annotate` takes: `feature`, `intercept`, `weight_000`, ..."""
    return fit_examples(gather_examples(items, ratings, descriptions, embedder))


def gather_examples(
    items: pd.DataFrame, ratings: pd.DataFrame, descriptions: pd.DataFrame, embedder: Embedder
) -> Examples:
    """Embed the prompts, with their targets: mean rating, shares, and each value's presence."""
    names = [HARM_SCORE, *(name for name in items if name.startswith((ACTIONS, EFFECTS, VALUES)))]
    if unmatched := sorted(set(names) ^ set(descriptions["feature"])):
        raise InputError(
            f"The items and the descriptions must name the same features, but only one of them "
            f"has {listing(unmatched)}."
        )
    # Sorted, so that neither the folds nor the rounding depend on the order of the table.
    items = items.sort_values("item_id")
    by_rater = ratings.groupby(["item_id", "rater_id"])["rating"].mean()
    mean_rating = by_rater.groupby("item_id").mean()
    targets = items.assign(**{HARM_SCORE: items["item_id"].map(mean_rating)})[names].astype(float)
    if (incomplete := targets.isna().any(axis=1)).any():
        raise InputError(
            "The annotator learns only from items with a rating and every feature. "
            f"Complete or remove {listing(items['item_id'][incomplete])}."
        )
    values = [name for name in names if name.startswith(VALUES)]
    targets[values] = (targets[values] != 0).astype(float)

    signed = embedder.embed(descriptions["text"]) * descriptions[["sign"]].to_numpy(dtype=float)
    described = descriptions["feature"].to_numpy()
    directions = np.column_stack([signed[described == name].mean(axis=0) for name in names])
    return Examples(names, embed_items(items, embedder), targets.to_numpy(), directions)


def fit_examples(examples: Examples) -> pd.DataFrame:
    spectrum = Spectrum.of(examples.embeddings)
    intercepts = np.empty(len(examples.names))
    slopes = np.empty_like(examples.directions)
    for prefix in (HARM_SCORE, ACTIONS, EFFECTS, VALUES):
        block = examples.block(prefix)
        targets, directions = examples.targets[:, block], examples.directions[:, block]
        if prefix != HARM_SCORE:
            # What a block's descriptions have in common tells none of its features apart.
            directions = directions - directions.mean(axis=1, keepdims=True)
        intercepts[block], slopes[:, block] = directed_ridge(
            spectrum, targets, directions, log_odds=prefix == VALUES
        )

    weights = pd.DataFrame(slopes.T, columns=[f"weight_{i:03}" for i in range(len(slopes))])
    weights.insert(0, "intercept", intercepts)
    weights.insert(0, "feature", examples.names)
    return weights
