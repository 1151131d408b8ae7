"""Seeded data with known structure, for several test modules."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.benchmark.settings import Benchmark
from harmspectrum.analyses.benchmark.splits import split_prompts
from harmspectrum.tables.study import Study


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


def study(seed=0, raters=40, items=30, trait=0.0, feature=0.0, product=0.0, drift=0.0, spread=0.0):
    """Effects of `age`, `gore` and their product, in SDs of the noise. `iq` and `wit` have none.

    `spread` is the SD of the raters' own slopes on `gore`.
    """
    rng = np.random.default_rng(seed)
    age, iq = rng.normal(size=(2, raters, 1))
    gore, wit = rng.normal(size=(2, 1, items))
    position = rng.permuted(np.tile(np.arange(items), (raters, 1)), axis=1)
    y = (
        trait * age
        + (feature + product * age + spread * rng.normal(size=(raters, 1))) * gore
        + drift * position / (items - 1)
        + 0.6 * rng.normal(size=(raters, 1))
        + 0.6 * rng.normal(size=(1, items))
        + rng.normal(size=(raters, items))
    )
    rater_ids, item_ids = [f"r{k:03}" for k in range(raters)], [f"i{k:03}" for k in range(items)]
    ratings = {
        "rater_id": np.repeat(rater_ids, items),
        "item_id": np.tile(item_ids, raters),
        "repeat": 0,
        "rating": 0.5 + y.ravel() / 40,
        "status": "ok",
        "position": position.ravel(),
    }
    return Study(
        pd.DataFrame({"item_id": item_ids, "gore": gore[0], "wit": wit[0]}),
        pd.DataFrame(
            {"rater_id": rater_ids, "kind": "simulated", "age": age[:, 0], "iq": iq[:, 0]}
        ),
        pd.DataFrame(ratings),
    )


def make_splits(item_ids, *, seed, **changes):
    """The benchmark's splits of some ids, with the default of each setting that is not given."""
    settings = Benchmark().model_dump(include={"splits", "test_share"}) | changes
    return split_prompts(pd.DataFrame({"item_id": item_ids}), **settings, seed=seed)
