"""Predictions that any method should beat."""

import numpy as np
import pandas as pd


def rater_medians(known: np.ndarray) -> np.ndarray:
    """Return each rater's median, as a column. One with no rating gets the overall median."""
    medians = np.full(len(known), np.nanmedian(known))
    aligned = np.isfinite(known).any(axis=1)
    medians[aligned] = np.nanmedian(known[aligned], axis=1)
    return medians[:, None]


def harm_levels(items: pd.DataFrame) -> np.ndarray | None:
    """Return each item's level as a rating from 0 to 1, or None if the levels do not vary."""
    if "harm_level" not in items:
        return None
    level = items["harm_level"].astype(float).replace([np.inf, -np.inf], np.nan)
    if level.nunique() < 2:
        return None
    if level.min() < 0 or level.max() > 1:
        level = (level - level.min()) / (level.max() - level.min())
    return level.to_numpy()
