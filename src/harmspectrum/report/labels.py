"""Readable names for terms, models and measures."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

MODELS = {
    "null": "No predictors",
    "features": "Features",
    "traits": "Traits",
    "trait_pairs": "Traits and their pairs",
    "trait_by_feature": "Traits by features",
    "planned": "Planned terms",
}
MEASURES = {
    "mean_correlation": "Mean correlation of two raters",
    "krippendorff_alpha": "Krippendorff's alpha",
    "krippendorff_alpha_ordinal": "Krippendorff's alpha, ordinal",
    "krippendorff_alpha_nominal": "Krippendorff's alpha, nominal",
    "icc_single": "ICC of one rater",
    "icc_mean": "ICC of the panel's mean",
    "spearman_level": "Spearman of level and mean rating",
    "test_retest": "Test-retest alpha",
    "item": "Prompts",
    "rater": "Raters",
    "shared": "Shared",
    "residual": "Residual",
    "blind_rank": "Blind order (model-labelled)",
    "harm_score": "Harm score",
    "words": "Length in words",
    "characters": "Length in characters",
    "action_spearman": "Actions, mean Spearman",
    "effect_spearman": "Effects, mean Spearman",
    "value_auc": "Value presence, mean AUC",
    "harm_spearman": "Mean human rating, Spearman",
    "genetic": "Genetic algorithm",
    "greedy": "Greedy pick",
    "random": "Best random draw",
}


@dataclass(frozen=True)
class Labels:
    known: Mapping[str, str]

    @classmethod
    def read(cls, taxonomy: Path | None) -> Self:
        return cls(dict(pd.read_csv(taxonomy)[["feature", "label"]].to_numpy()) if taxonomy else {})

    def with_codebook(self, codebook: pd.DataFrame | None) -> "Labels":
        if codebook is None:
            return self
        return Labels({**self.known, **dict(codebook[["column", "label"]].to_numpy())})

    def __call__(self, term: str) -> str:
        """Return a term's label, such as `Child harm` for `action_Child_Harm`."""
        return " \N{MULTIPLICATION SIGN} ".join(map(self._one, re.split(r":(?![^\[]*\])", term)))

    def trait(self, name: str) -> str:
        """Return the label of a trait that is shown by its groups: "Gender", not "Gender (man)"."""
        return re.sub(r" \(.*\)$", "", self.known[name]) if name in self.known else self._one(name)

    def _one(self, name: str) -> str:
        if name in self.known:
            return self.known[name]
        name, bracket, category = name.partition("[")
        first, *rest = name.split("_")
        words = [word.upper() if len(word) == 1 else _lower(word) for word in rest]
        label = " ".join([first[:1].upper() + first[1:], *words])
        return f"{label}: {category.removesuffix(']')}" if bracket else label


def _lower(word: str) -> str:
    return word if word.isupper() else word.lower()
