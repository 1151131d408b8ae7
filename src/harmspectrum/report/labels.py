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
}
SPECS = {"published": "Reconstructed spec", "crossed": "Crossed spec", "slopes": "Slopes spec"}
FAMILIES = {
    "traits": "Traits",
    "trait_pairs": "Trait pairs",
    "features": "Features",
    "trait_by_feature": "Trait-by-feature terms",
    "kept_trait_by_feature": "The kept trait-by-feature terms",
}
KINDS = {"trait": "A trait", "feature": "A feature", "trait_by_feature": "A trait by a feature"}
OUTCOMES = {
    "rating": "Rating",
    "distance": "Distance from others",
    "extreme": "Share at either end",
    "unsure": "Share unsure",
}
INFORMATION = {
    "text": "Its text at most",
    "features": "Also its level and features",
    "peers": "Also others' ratings of it",
}
METHODS = {
    "random": "Random",
    "global_median": "Global median",
    "rater_median": "The rater's median",
    "harm_level": "Harm level",
    "feature_weights": "Feature weights",
    "personalised": "Our predictor",
    "zero_shot": "zero-shot",
    "value_profile": "value profile",
    "guard_label": "guard label",
    "guard_probability": "guard probability",
}
RULES = {
    "failed_checks": "Failed attention checks",
    "too_fast": "Too fast",
    "straight_lining": "One answer throughout",
    "inconsistent_repeats": "Inconsistent repeats",
    "unfinished": "Did not finish",
    "declined": "Did not consent",
    "withdrawn": "Withdrew",
}
DISPARITIES = {
    "sensitivity": "Sensitivity",
    "sensitivity_root": "Root of sensitivity, the SD of group means",
    "dpd": "DPD, the gap in unsafe rate",
    "eod": "EOD, the gap in error rate",
    "icc": "ICC between the groups' means",
    "correlation": "Correlation between the groups' means",
}
REFERENCES = {
    "label": "the items' reference label",
    "level": "the intended harm level",
    "majority": "the panel's majority verdict",
}
MEASURES = {
    "mean_correlation": "Mean correlation of two raters",
    "krippendorff_alpha": "Krippendorff's alpha",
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
        """`Child harm` for `action_Child_Harm`, and each part of a product likewise."""
        return " \N{MULTIPLICATION SIGN} ".join(map(self._one, re.split(r":(?![^\[]*\])", term)))

    def trait(self, name: str) -> str:
        """For a trait that is shown by its groups: "Gender", not "Gender (man)"."""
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


def method_label(method: str) -> str:
    """`local: 5 similar examples` for `local/k_shot_similar_5`."""
    model, _, name = method.rpartition("/")
    if shots := re.fullmatch(r"k_shot_(random|similar)(?:_(\d+))?", name):
        name = f"{shots[2] or ''} {shots[1]} examples".strip()
    name = METHODS.get(name, name)
    return f"{model}: {name}" if model else name
