"""Fit the annotator's heads: ridge regressions shrunk toward a description of each feature.

150 prompts say little about 384 weights, so a head is pulled not toward zero but toward a multiple
of its description's embedding. A block of heads (the harm score, actions, effects, values) shares
that multiple and its penalty, both chosen by the marginal likelihood of the training prompts.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harmspectrum.errors import InputError, listing
from harmspectrum.models.embedder import Embedder
from harmspectrum.prompts.annotate import (
    ACTIONS,
    EFFECTS,
    HARM_SCORE,
    VALUES,
    embed_items,
    logistic,
)

Array = NDArray[np.float64]

# Wide on both sides for unit-length embeddings.
PENALTIES = np.logspace(-2, 2, 33)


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


@dataclass(frozen=True)
class Design:
    """Centred embeddings and the eigenvectors of their Gram matrix, which solve every penalty."""

    mean: Array
    centred: Array
    eigenvalues: Array
    eigenvectors: Array

    @classmethod
    def of(cls, embeddings: Array) -> Self:
        mean = embeddings.mean(axis=0)
        centred = embeddings - mean
        return cls(mean, centred, *np.linalg.eigh(centred @ centred.T))


def fit_heads(
    items: pd.DataFrame, ratings: pd.DataFrame, descriptions: pd.DataFrame, embedder: Embedder
) -> pd.DataFrame:
    """The weights that `annotate` takes: `feature`, `intercept`, `weight_000`, ..."""
    return fit_examples(gather_examples(items, ratings, descriptions, embedder))


def gather_examples(
    items: pd.DataFrame, ratings: pd.DataFrame, descriptions: pd.DataFrame, embedder: Embedder
) -> Examples:
    """Targets are the mean rating, the shares, and whether each value is non-zero."""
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
    design = Design.of(examples.embeddings)
    intercepts = np.empty(len(examples.names))
    slopes = np.empty_like(examples.directions)
    for prefix in (HARM_SCORE, ACTIONS, EFFECTS, VALUES):
        block = examples.block(prefix)
        targets, directions = examples.targets[:, block], examples.directions[:, block]
        if prefix != HARM_SCORE:
            # What a block's descriptions have in common tells none of its features apart.
            directions = directions - directions.mean(axis=1, keepdims=True)
        penalty, pull = choose_shrinkage(design, targets, directions)
        intercept, slope, left_out = ridge(design, targets, penalty, pull * directions)
        if prefix == VALUES:
            shift, scale = platt_scaling(left_out.ravel(), targets.ravel())
            intercept, slope = shift + scale * intercept, scale * slope
        intercepts[block], slopes[:, block] = intercept, slope

    weights = pd.DataFrame(slopes.T, columns=[f"weight_{i:03}" for i in range(len(slopes))])
    weights.insert(0, "intercept", intercepts)
    weights.insert(0, "feature", examples.names)
    return weights


def choose_shrinkage(design: Design, targets: Array, directions: Array) -> tuple[float, float]:
    """The penalty and the pull with the highest restricted likelihood.

    The model is y = a + X w + noise, with w ~ N(pull * direction, noise variance / penalty).
    """
    y = design.eigenvectors.T @ (targets - targets.mean(axis=0))
    similarity = design.eigenvectors.T @ (design.centred @ directions)
    precision = 1 / (1 + design.eigenvalues / PENALTIES[:, None])
    yy, ys, ss = (
        precision @ product.sum(axis=1) for product in (y * y, y * similarity, similarity**2)
    )
    pulls = np.divide(ys, ss, out=np.zeros_like(ss), where=ss > 0).clip(min=0)
    squares = np.maximum(yy - pulls * ys, np.finfo(float).tiny)
    best = np.argmin((len(y) - 1) * np.log(squares) - np.log(precision).sum(axis=1))
    return float(PENALTIES[best]), float(pulls[best])


def ridge(
    design: Design, targets: Array, penalty: float, prior: Array
) -> tuple[Array, Array, Array]:
    """Minimise |y - a - X w|² + penalty |w - prior|². Gives a, w and leave-one-out predictions."""
    unexplained = targets - targets.mean(axis=0) - design.centred @ prior
    inverse = (design.eigenvectors / (design.eigenvalues + penalty)) @ design.eigenvectors.T
    dual = inverse @ unexplained
    slopes = prior + design.centred.T @ dual
    leverage = 1 - penalty * inverse.diagonal() + 1 / len(targets)
    left_out = targets - penalty * dual / (1 - leverage[:, None])
    return targets.mean(axis=0) - design.mean @ slopes, slopes, left_out


def platt_scaling(scores: Array, present: Array) -> tuple[float, float]:
    """The a and b for which logistic(a + b * score) is the probability of presence."""
    positives, negatives = present.sum(), (1 - present).sum()
    # Platt's softened labels keep the fit finite when the scores separate the classes.
    labels = np.where(present == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    terms = np.stack([np.ones_like(scores), scores])
    fitted = np.zeros(2)
    for _ in range(100):
        chance = logistic(fitted @ terms)
        curvature = (terms * chance * (1 - chance)) @ terms.T
        step = np.linalg.solve(curvature, terms @ (labels - chance))
        fitted += step
        if np.abs(step).max() < 1e-9:
            return float(fitted[0]), float(fitted[1])
    raise ArithmeticError("The calibration of the value heads did not converge.")
