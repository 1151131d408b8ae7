"""The words for the benchmark's methods, and for what each knows."""

import re

import pandas as pd

from harmspectrum.home import RESOURCES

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


def method_label(method: str) -> str:
    """Return a label such as `local: 5 similar examples` for `local/k_shot_similar_5`."""
    model, _, name = method.rpartition("/")
    if shots := re.fullmatch(r"k_shot_(random|similar)(?:_(\d+))?", name):
        name = f"{shots[2] or ''} {shots[1]} examples".strip()
    name = METHODS.get(name, name)
    return f"{model}: {name}" if model else name


def published_scores() -> pd.DataFrame:
    return pd.read_csv(RESOURCES / "published" / "pluriharms_benchmark.csv")
