"""Demo-SafetyBench's 14 domains, and the labeller that finds them in a text's embedding.

Each domain has a ridge head, shrunk toward the embedding of its meaning and fitted on the shipped
examples. Platt's scaling of the leave-one-out scores turns a score into a probability.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import yaml

from harmspectrum.models.embedder import Embedder
from harmspectrum.prompts.annotate import embed_items
from harmspectrum.stats.classification import logistic
from harmspectrum.stats.directed_ridge import Array, Spectrum, directed_ridge

THRESHOLD = 0.5
# From `item_id` and `text` to `item_id`, `status` and a probability in a column for each domain.
Labeller = Callable[[pd.DataFrame], pd.DataFrame]


def read_domains(path: Path) -> pd.DataFrame:
    """Read each domain's `label` and `meaning`, indexed by `domain`."""
    return pd.read_csv(path, index_col="domain")


def read_examples(path: Path, domains: pd.DataFrame) -> pd.DataFrame:
    """Read the labelled examples, indexed by text, with 0 or 1 for each domain."""
    rows = {
        text: [name in names.split() for name in domains.index]
        for names, texts in yaml.safe_load(path.read_bytes()).items()
        for text in texts.splitlines()
    }
    return pd.DataFrame(list(rows.values()), list(rows), domains.index, dtype=float)


@dataclass(frozen=True)
class DomainHeads:
    intercepts: Array
    slopes: Array  # dimensions by domains

    @classmethod
    def fit(cls, embeddings: Array, present: Array, meanings: Array) -> Self:
        """Fit the labeller. `meanings` has a row for each domain: its meaning's embedding."""
        # What the meanings have in common tells no domain from another.
        directions = (meanings - meanings.mean(axis=0)).T
        return cls(*directed_ridge(Spectrum.of(embeddings), present, directions, log_odds=True))

    def probabilities(self, embeddings: Array) -> Array:
        # Not a matrix product: BLAS orders its sums by the number of rows and of threads.
        scores = np.einsum("ij,jk->ik", embeddings, self.slopes)
        return logistic(self.intercepts + scores)


def embedded_labeller(
    domains: pd.DataFrame, examples: pd.DataFrame, embedder: Embedder
) -> Labeller:
    heads = DomainHeads.fit(
        embedder.embed(examples.index).astype(float),
        examples.to_numpy(),
        embedder.embed(domains["meaning"]).astype(float),
    )

    def label(texts: pd.DataFrame) -> pd.DataFrame:
        found = heads.probabilities(embed_items(texts, embedder))
        table = pd.DataFrame(found, columns=list(domains.index))
        return table.assign(item_id=texts["item_id"].array, status="ok")

    return label


def members(labels: pd.DataFrame, domains: pd.DataFrame) -> pd.DataFrame:
    """Say whether each item is in each domain. One whose labelling failed is in none."""
    return labels.set_index("item_id")[list(domains.index)].astype(float).ge(THRESHOLD)
