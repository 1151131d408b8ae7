"""Simulated studies of each design and scale, for the calibration grid and for the tests."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.defaults import default_tests
from harmspectrum.analyses.regressions.family import choose_family
from harmspectrum.analyses.regressions.predictors import predictors
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study

DESIGNS = ("dense", "sparse", "batched")
SCALES = ("continuous", "likert", "binary")
# The term of each kind that has no effect, and the one that `effect` plants.
TERMS = {
    "traits": ("group", "age"),
    "trait_pairs": ("age:group", "iq:group"),
    "features": ("wit", "gore"),
    "trait_by_feature": ("age:gore", "iq:wit"),
}


def simulate(
    rng, design="dense", scale="continuous", raters=40, *, effect=0.0, slopes=0.3, normal=False
):
    """Return a study, and each planted term's effect in the unit of the default tests.

    A latent rating has logistic or `normal` noise, and intercepts for raters and items with SDs of
    1 and 1.2. `age` and `gore` have main effects, and `effect` is that of `iq:group` and of
    `iq:wit`. Raters have their own slopes on both features, with an SD of `slopes`. In the batched
    design, one half of the items is more harmful by 0.5 SD and goes 9 to 1 to one `group`, which
    has no effect itself.
    """
    items = 40 if design == "dense" else max(3 * raters, 100)
    age, iq = standardised(rng.normal(size=(2, raters)))
    group = standardised(np.arange(raters) % 2)
    gore, wit = standardised(rng.normal(size=(2, items)))
    batch = np.arange(items) % 2 if design == "batched" else np.zeros(items)
    odds = np.where((design == "batched") & (batch[:, None] == (group > 0)), 9, 1)
    turn = np.argsort(rng.exponential(size=odds.shape) / odds, axis=1)
    rater = turn[:, : raters if design == "dense" else 5]
    item, rater = np.arange(items).repeat(rater.shape[1]), rater.ravel()
    own = slopes * rng.normal(size=(2, raters))
    latent = (
        (0.7 * age + effect * iq * group + rng.normal(size=raters))[rater]
        + (1.3 * batch + 1.2 * rng.normal(size=items))[item]
        + (0.9 + own[0])[rater] * gore[item]
        + (effect * iq + own[1])[rater] * wit[item]
        + (rng.normal(0, 1.7, len(item)) if normal else rng.logistic(size=len(item)))
    )
    if scale == "continuous":
        rating = (latent - latent.min()) / np.ptp(latent)
    elif scale == "floored":  # continuous, with half of the ratings at zero
        rating = (latent - np.median(latent)).clip(0) / (latent.max() - np.median(latent))
    else:
        shares = [0.8] if scale == "binary" else [0.5, 0.7, 0.85, 0.95]
        rating = np.digitize(latent, np.quantile(latent, shares)) / len(shares)
    rater_ids, item_ids = (
        np.char.mod(f"{u}%03d", range(n)) for u, n in [("r", raters), ("i", items)]
    )
    ratings = {"rater_id": rater_ids[rater], "item_id": item_ids[item], "rating": rating}
    study = Study(
        pd.DataFrame({"item_id": item_ids, "gore": gore, "wit": wit}),
        pd.DataFrame(
            {"rater_id": rater_ids, "kind": "simulated", "age": age, "iq": iq, "group": group}
        ),
        pd.DataFrame({**ratings, "repeat": 0, "status": "ok", "position": np.nan}),
    )
    unit = latent.std(ddof=1) if scale == "continuous" else 1
    planted = {"age": 0.7, "gore": 0.9, "iq:group": effect, "iq:wit": effect}
    return study, {term: size / unit for term, size in planted.items()}


def standardised(values):
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / centred.std(axis=-1, ddof=1, keepdims=True)


def default_rows(study, family="auto", planned=()):
    """Return the default rows of `coefficients` by their term, without the Lasso's fits."""
    data = predictors(study, family=choose_family(study, family)[0])
    table = default_tests(data, Notes(), planned)["coefficients"]
    return table.reindex(columns=[*{*table, "term", "p_value", "ci_low", "ci_high"}]).set_index(
        "term"
    )
