"""How alike two items are, by their text and by their features. No rating enters here."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import Ridge

Embed = Callable[[list[str]], np.ndarray]
GRADES = {"harmless": -1.0, "borderline": 0.0, "harmful": 1.0}
# The commonest values of a categorical feature that get a column each.
MOST_CATEGORIES = 50


def text_kernels(texts: list[str], embed: Embed, anchors: pd.DataFrame) -> list[np.ndarray]:
    """Return kernels of meaning, place on the direction of harm, words and parts of words."""
    embeddings = np.asarray(embed(texts), dtype=float)
    return [
        linear(embeddings),
        linear(embeddings @ harm_direction(anchors, embed)[:, None]),
        _tf_idf([_word_grams(text) for text in texts]),
        _tf_idf([_character_grams(text) for text in texts]),
    ]


def harm_direction(anchors: pd.DataFrame, embed: Embed) -> np.ndarray:
    """Fit a direction of harm, by ridge regression of the anchors' grades on their embeddings."""
    x = np.asarray(embed([text for grade in GRADES for text in anchors[grade]]), dtype=float)
    return Ridge(alpha=1).fit(x, np.repeat(list(GRADES.values()), len(anchors))).coef_


def standardised(items: pd.DataFrame, names: Iterable[str]) -> np.ndarray:
    """Return columns of z-scores, without constant ones. A missing number becomes the mean."""
    columns = [np.empty((len(items), 0))]
    for name in names:
        values = items[name]
        if pd.api.types.is_numeric_dtype(values):
            numbers = values.astype(float).replace([np.inf, -np.inf], np.nan)
            if numbers.nunique() > 1:
                columns.append(numbers.fillna(numbers.mean()).to_numpy()[:, None])
        else:
            labels = values.astype("str")
            counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
            shared = counts.index[counts.between(2, len(items) - 1)][:MOST_CATEGORIES]
            columns += [labels.eq(label).to_numpy(float)[:, None] for label in shared]
    x = np.hstack(columns)
    return (x - x.mean(axis=0)) / x.std(axis=0)


def linear(x: np.ndarray) -> np.ndarray:
    return _unit(x @ x.T)


def _unit(gram: np.ndarray) -> np.ndarray:
    """Centre a kernel and scale it to a mean variance of 1, so that one prior suits them all."""
    means = gram.mean(axis=0)
    gram = gram - means - means[:, None] + means.mean()
    variance = gram.diagonal().mean()
    return gram / variance if variance > 1e-12 else np.zeros_like(gram)


def _word_grams(text: str) -> list[str]:
    words = re.findall(r"\w+", text.lower())
    return words + [" ".join(pair) for pair in pairwise(words)]


def _character_grams(text: str) -> list[str]:
    words = [f" {word} " for word in re.findall(r"\w+", text.lower())]
    return [w[at : at + n] for w in words for n in (3, 4, 5) for at in range(len(w) - n + 1)]


def _tf_idf(documents: Sequence[list[str]]) -> np.ndarray:
    if not any(documents):
        return np.zeros((len(documents), len(documents)))
    x = TfidfTransformer().fit_transform(
        CountVectorizer(analyzer=list).fit_transform(documents).log1p()
    )
    return _unit((x @ x.T).toarray())
