"""How well the annotator does on prompts that it was not fitted on."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.csgraph import connected_components

from harmspectrum.errors import InputError
from harmspectrum.models.embedder import Embedder
from harmspectrum.prompts.annotate import ACTIONS, EFFECTS, HARM_SCORE, VALUES, apply_heads
from harmspectrum.prompts.annotator.heads import Examples, fit_examples, gather_examples
from harmspectrum.stats.correlation import auc, spearman_by_column
from harmspectrum.stats.directed_ridge import Array
from harmspectrum.stats.resampling import draw_positions, quantiles

FOLDS = 10
REPEATS = 5
NEAR_VARIANT_COSINE = 0.6


def cross_validate(
    items: pd.DataFrame,
    ratings: pd.DataFrame,
    descriptions: pd.DataFrame,
    embedder: Embedder,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Cross-validate the annotator by groups of prompts, with all fitting inside the folds.

    Each feature is scored once a repeat, on the pooled out-of-fold predictions. Every feature that
    varies counts, however rare; `n_features` says how many. `value` is the mean over features and
    repeats. `fold_sd` is its standard deviation over repeats, which is not a sampling error.
    `plain_ridge` is the same without the descriptions, on the same folds.
    """
    examples = gather_examples(items, ratings, descriptions, embedder)
    undescribed = replace(examples, directions=np.zeros_like(examples.directions))
    groups = near_variant_groups(examples.embeddings)
    assignments = [assign_folds(groups, FOLDS, rng) for _ in range(REPEATS)]
    ours, plain = (
        pd.concat(score(examples, out_of_fold(method, folds)) for folds in assignments).groupby(
            "metric", sort=False
        )
        for method in (examples, undescribed)
    )
    return pd.DataFrame(
        {
            "value": ours["value"].mean(),
            "fold_sd": ours["value"].std(),
            "plain_ridge": plain["value"].mean(),
            "n_features": ours["n_features"].first(),
            "n_items": len(groups),
            "n_groups": groups.max() + 1,
        }
    ).reset_index()


def near_variant_groups(embeddings: Array) -> NDArray[np.int32]:
    """Number the groups of similar prompts. Matches chain, so no near-variants are split."""
    return connected_components(embeddings @ embeddings.T > NEAR_VARIANT_COSINE, directed=False)[1]


def assign_folds(
    groups: NDArray[np.int32], folds: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    """Return each row's fold. Groups, in random order, join the fold that is smallest so far.

    scikit-learn's `GroupKFold` either balances the folds or shuffles the groups, and not both.
    """
    sizes = np.bincount(groups)
    if len(sizes) < folds:
        raise InputError(
            f"Cross-validation needs {folds} groups of unlike prompts, but there are "
            f"{len(sizes)}. Add prompts on other topics."
        )
    fold_of_group = np.empty(len(sizes), dtype=np.intp)
    filled = np.zeros(folds)
    for group in rng.permutation(len(sizes)):
        fold_of_group[group] = filled.argmin()
        filled[fold_of_group[group]] += sizes[group]
    return fold_of_group[groups]


def out_of_fold(examples: Examples, folds: NDArray[np.intp]) -> Array:
    """Return each prompt's outputs, from heads fitted on the other folds."""
    predicted = np.empty_like(examples.targets)
    for fold in np.unique(folds):
        held_out = folds == fold
        weights = fit_examples(examples.take(~held_out))
        predicted[held_out] = apply_heads(examples.embeddings[held_out], weights).to_numpy()
    return predicted


def score(examples: Examples, predicted: Array) -> pd.DataFrame:
    varies = np.ptp(examples.targets, axis=0) > 0
    rows = []
    for metric, prefix, measure in [
        ("action_spearman", ACTIONS, spearman_by_column),
        ("effect_spearman", EFFECTS, spearman_by_column),
        ("value_auc", VALUES, auc),
        ("harm_spearman", HARM_SCORE, spearman_by_column),
    ]:
        columns = examples.block(prefix) & varies
        each = measure(predicted[:, columns], examples.targets[:, columns])
        rows.append((metric, each.mean(), len(each)))
    return pd.DataFrame(rows, columns=["metric", "value", "n_features"])


def check_harm_score(
    scores: ArrayLike, unsafe: ArrayLike, rng: np.random.Generator, resamples: int = 2000
) -> pd.DataFrame:
    """Return the AUC of `scores` for `unsafe`, with a 95% interval from a stratified bootstrap."""
    values, labels = np.asarray(scores, dtype=float), np.asarray(unsafe)
    if values.ndim != 1 or values.shape != labels.shape or not np.isfinite(values).all():
        raise InputError("Give one finite harm score for each label.")
    if set(labels.tolist()) != {False, True}:
        raise InputError("Label each prompt true (unsafe) or false (safe), with some of each.")
    classes = values[labels == 0], values[labels == 1]
    truth = np.sort(labels.astype(float))[:, None]
    drawn = np.vstack(
        [each[draw_positions(len(each), (len(each), resamples), rng)] for each in classes]
    )
    low, high = quantiles(auc(drawn, truth))
    return pd.DataFrame(
        {
            "metric": "harm_auc",
            "value": auc(np.concatenate(classes)[:, None], truth),
            "ci_low": low,
            "ci_high": high,
            "n_safe": len(classes[0]),
            "n_unsafe": len(classes[1]),
        }
    )
