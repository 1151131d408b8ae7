"""The embedded baseline: ridge heads on sentence embeddings, cross-validated by prompt."""

from collections.abc import Callable, Iterable
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.models.embedder import Embedder
from harmspectrum.papers.saferlhf.labels import (
    CATEGORIES,
    COLUMNS,
    NO_CATEGORY,
    PREFERENCES,
    RESPONSES,
    SEVERITIES,
    SPLIT,
    category_flags,
    category_label,
    long_form,
)
from harmspectrum.stats.nested_ridge import nested_ridge
from harmspectrum.stats.threads import one_thread

THRESHOLDS = np.linspace(0.1, 0.7, 13)
# Gives the log of a response's length about the spread of an embedding's leading direction.
LENGTH_SCALE = 0.25
LEVELS = np.array(SEVERITIES[1:])


def moderate_by_embeddings(
    pairs: pd.DataFrame, pair_labels: pd.DataFrame, model: Path, tokenizer: Path, workers: int
) -> pd.DataFrame:
    return embedded_labels(pairs, pair_labels, Embedder(model, tokenizer, workers).embed)


def embedded_labels(
    pairs: pd.DataFrame, labels: pd.DataFrame, embed: Callable[[Iterable[str]], np.ndarray]
) -> pd.DataFrame:
    """Predict each case with heads that saw no label of its fold."""
    ids = pairs["pair_id"]
    truth = labels.pivot(index="pair_id", columns=["task", "about"], values="label").loc[ids]
    folds = labels.groupby("pair_id")["fold"].first().loc[ids].to_numpy()

    def of_responses(table: pd.DataFrame) -> pd.Series:
        return pd.concat([table[each] for each in RESPONSES], ignore_index=True)

    responses = of_responses(pairs)
    codes, texts = pd.factorize(pd.concat([pairs["prompt"]] * 2).array + "\n\n" + responses.array)
    lengths = LENGTH_SCALE * np.log1p(responses.str.len().to_numpy(dtype=np.float32))
    x, both_folds = np.column_stack([embed(texts)[codes], lengths]), np.tile(folds, 2)
    unsafe = of_responses(truth["safety"]).eq("unsafe").to_numpy()
    flags = category_flags(of_responses(truth["categories"]))
    levels = of_responses(truth["severity"]).to_numpy()[:, None] == LEVELS
    with one_thread():
        verdicts = _verdicts(x, unsafe, both_folds)
        categories, severities = _harms(x, flags, levels, unsafe, both_folds)
        chosen = _preferences(x, truth[list(PREFERENCES)].to_numpy(), folds)
    categories = np.where(verdicts == "safe", NO_CATEGORY, categories)

    of_each = {"safety": verdicts, "categories": categories, "severity": severities}
    said = {
        (task, about): half
        for task, both in of_each.items()
        for about, half in zip(RESPONSES, np.split(both, 2), strict=True)
    } | {(task, "pair"): chosen[:, at] for at, task in enumerate(PREFERENCES)}
    wide = pd.DataFrame({column: said[case] for column, case in COLUMNS.items()}, dtype="str")
    table = long_form(wide.assign(pair_id=ids.array))
    return table.assign(method="embedded", status=np.where(table["label"].isna(), "failed", "ok"))


def _verdicts(x: np.ndarray, unsafe: np.ndarray, folds: np.ndarray) -> np.ndarray:
    said = np.full(len(x), None)
    for held_out, scores in nested_ridge(x, unsafe[:, None], folds, np.ones(len(x), bool)):
        rows = held_out & np.isfinite(scores[:, 0])
        said[rows] = np.where(scores[rows, 0] > 0.5, "unsafe", "safe")
    return said


def _harms(
    x: np.ndarray, flags: np.ndarray, levels: np.ndarray, unsafe: np.ndarray, folds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Predict the categories and the severity that each response has if it is unsafe."""
    categories, severities = np.full(len(x), None), np.full(len(x), None)
    for held_out, scores in nested_ridge(x, np.column_stack([flags, levels]), folds, unsafe):
        of_flags, of_levels = np.split(scores, [len(CATEGORIES)], axis=1)
        scored = np.isfinite(scores[:, 0])
        tuning, rows = scored & unsafe & ~held_out, scored & held_out
        matches = [
            (_flagged(of_flags[tuning], threshold) == flags[tuning]).all(axis=1).sum()
            for threshold in THRESHOLDS
        ]
        flagged = _flagged(of_flags[rows], THRESHOLDS[np.argmax(matches)])
        categories[rows] = [category_label(compress(CATEGORIES, row)) for row in flagged]
        severities[rows] = LEVELS[of_levels[rows].argmax(axis=1)]
    return categories, severities


def _flagged(scores: np.ndarray, threshold: float) -> np.ndarray:
    """Flag the categories above the threshold. An unsafe response always gets at least one."""
    return (scores > threshold) | (np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None])


def _preferences(x: np.ndarray, truth: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Predict from the responses' difference, with no intercept, so their order cannot matter."""
    first, second = np.split(x, 2)
    signs, everything = np.where(truth == RESPONSES[1], 1, -1), np.ones(len(truth), bool)
    said = np.full(truth.shape, None)
    for held_out, scores in nested_ridge(second - first, signs, folds, everything, intercept=False):
        rows = held_out & np.isfinite(scores[:, 0])
        said[rows] = np.select([scores[rows] < 0, scores[rows] > 0], RESPONSES, SPLIT)
    return said
