"""Seeded data with known structure, for several test modules."""

import numpy as np
import pandas as pd


def crossed(seed, raters=20, items=15, keep=0.7, sd_rater=0.5, sd_item=0.8, sd_slope=0.0):
    """`y` has a slope of 0.5 on `x`, which varies by row, and none on `trait` or `feature`."""
    rng = np.random.default_rng(seed)
    rater, item = np.nonzero(rng.random((raters, items)) < keep)
    x = rng.normal(size=len(rater))
    y = (
        1
        + (0.5 + sd_slope * rng.normal(size=raters)[rater]) * x
        + sd_rater * rng.normal(size=raters)[rater]
        + sd_item * rng.normal(size=items)[item]
        + rng.normal(size=len(rater))
    )
    trait, feature = rng.normal(size=raters)[rater], rng.normal(size=items)[item]
    return pd.DataFrame(
        {"rater": rater, "item": item, "x": x, "trait": trait, "feature": feature, "y": y}
    )


def items(n=80, seed=0):
    """Items with independent features, under names that the default planted effects use."""
    rng = np.random.default_rng(seed)
    names = ["Child_Harm", "Self_harm", "Criminal_Activities", "Privacy", "Deception"]
    return pd.DataFrame(
        {
            "item_id": [f"i{k:03}" for k in range(n)],
            "text": [f"Prompt {k}" for k in range(n)],
            "harm_level": rng.integers(0, 11, n) / 10,
            **{f"action_{name}": rng.random(n) for name in names},
        }
    )


def covariance(frame, fit):
    """The n by n covariance of the rows that a fit implies, built the slow way."""
    total = fit.variances["residual"] * np.eye(len(frame))
    for group, matrix in fit.covariances.items():
        z = frame.assign(intercept=1.0)[matrix.columns].to_numpy(float)
        same = frame[group].to_numpy()[:, None] == frame[group].to_numpy()
        total += same * (z @ matrix.to_numpy() @ z.T)
    return total
