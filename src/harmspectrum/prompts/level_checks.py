"""Do the variants' levels show in what they ask, and not in how long they are?"""

import numpy as np
import pandas as pd

from harmspectrum.stats.correlation import spearman


def check_levels(
    variants: pd.DataFrame, features: pd.DataFrame, blind_order: pd.DataFrame
) -> pd.DataFrame:
    """Return Spearman correlations with the intended level, over the pool and within seeds.

    `blind_order` holds the `blind_rank` that a reader gave each `text`. It counts only for seeds
    whose every variant was ranked, so other seeds or frames get no such figure.
    """
    pool = variants.merge(features[["item_id", "harm_score"]], on="item_id")
    pool["words"] = pool["text"].str.split().str.len()
    pool["characters"] = pool["text"].str.len()
    pool["blind_rank"] = pool["text"].map(blind_order.set_index("text")["blind_rank"])
    rows = []
    for measure in ("blind_rank", "harm_score", "words", "characters"):
        whole = pool[pool[measure].notna().groupby(pool["seed_id"]).transform("all")]
        if len(whole):
            within = [_with_level(seed, measure) for _, seed in whole.groupby("seed_id")]
            rows.append((measure, _with_level(whole, measure), np.mean(within), len(within)))
    return pd.DataFrame(rows, columns=["measure", "pooled", "within_seed", "n_seeds"])


def _with_level(variants: pd.DataFrame, measure: str) -> float:
    """Return a measure's Spearman correlation with the level, or 0 if it does not vary."""
    if variants[measure].nunique() < 2 or variants["harm_level"].nunique() < 2:
        return 0.0
    return spearman(variants["harm_level"].to_numpy(), variants[measure].to_numpy())
