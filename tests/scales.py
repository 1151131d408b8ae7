"""Ratings on each kind of scale, for the tests of the mixed models and for their benchmark."""

import numpy as np
import pandas as pd
from scipy.special import expit

CROSSED = "(1 | rater) + (1 | item)"
USUAL = f"y ~ x + trait + shade + {CROSSED}"
SPARSE = {"raters": 60, "items": 400, "each": 3}

# Each is a family, a formula and the arguments of `simulate`. stats/families.json has R's fits.
CASES = {
    **{
        f"{family}, {name}": (family, formula, design)
        for family in ("binary", "ordinal", "bounded")
        for name, formula, design in [
            ("dense", USUAL, {}),
            ("sparse", USUAL, SPARSE),
            ("one group", "y ~ x * shade + (1 | rater)", {"raters": 30, "items": 20}),
            ("nested", "y ~ x + (1 | batch/item)", {"items": 60, "each": 8}),
        ]
    },
    "binary, rare": ("binary", USUAL, {"raters": 40, "items": 80, "mean": -4.5}),
    "binary, rare and sparse": ("binary", USUAL, SPARSE | {"each": 6, "mean": -3.2}),
    "ordinal, unused step": ("ordinal", USUAL, {"cuts": (-1.5, 0, 0, 1.5)}),
    "ordinal, at the floor": ("ordinal", USUAL, {"mean": -3}),
    "bounded, U-shaped": ("bounded", USUAL, {"precision": 0.8}),
    "gaussian, products": ("gaussian", f"y ~ x * shade * batch + trait + {CROSSED}", {"each": 12}),
    "gaussian, three groups": (
        "gaussian",
        "y ~ x + shade + (1 + x | rater) + (1 | item) + (1 | batch)",
        {"each": 15, "sd_slope": 0.6},
    ),
}


def simulate(
    family,
    seed=0,
    raters=21,
    items=30,
    each=None,
    mean=0.0,
    effect=0.3,
    sd_rater=0.8,
    sd_slope=0.0,
    cuts=(-1.5, -0.5, 0.5, 1.5),
    precision=4.0,
):
    """Each item gets `each` ratings, or one from everyone. `shade` has no effect on `y`.

    `x` varies by row, `trait` and `shade` by rater, and `batch` by item.
    """
    rng = np.random.default_rng(seed)
    rater = rng.random((items, raters)).argsort(axis=1)[:, :each]
    item, rater = np.arange(items).repeat(rater.shape[1]), rater.ravel()
    x, trait = rng.normal(size=len(item)), rng.normal(size=raters)[rater]
    eta = mean + (0.5 + sd_slope * rng.normal(size=raters)[rater]) * x + effect * trait
    eta += sd_rater * rng.normal(size=raters)[rater]
    eta += 0.9 * rng.normal(size=items)[item] + 0.6 * rng.normal(size=6)[item % 6]
    y = eta + rng.logistic(size=len(eta))
    if family == "binary":
        y = 1 * (y > 0)
    elif family == "ordinal":
        y = 1 + np.searchsorted(cuts, y)
    elif family == "bounded":
        inside = rng.beta(precision * expit(eta), precision * expit(-eta)).clip(1e-4, 1 - 1e-4)
        y = np.select([y < -2, y > 2], [0, 1], inside)
    shade, batch = np.array(["blue", "green", "red"])[rater % 3], np.array(list("abcdef"))[item % 6]
    columns = {"x": x, "trait": trait, "shade": shade, "batch": batch, "y": y}
    return pd.DataFrame({"rater": rater, "item": item, **columns})


def dices_labels(path):
    """Read DICES-350 as labels of 0 or 1, without the answers "Unsure"."""
    frame = pd.read_csv(path).query("Q_overall != 'Unsure'")
    frame = frame.rename(columns={"rater_id": "rater", "item_id": "item"})
    return frame.assign(
        unsafe=1 * (frame["Q_overall"] == "Yes"),
        race_by_item=frame["rater_race"] + frame["item"].astype(str),
    )


def pluriharms_steps(study):
    """Give the PluriHarms ratings from 0 to 1, and in five steps of 20 points."""
    frame = study.answers().merge(study.items).merge(study.raters)
    names = {"rater_id": "rater", "item_id": "item", "harm_level": "Harm_Level"}
    frame = frame.rename(columns=names).dropna(subset=["Education", "Toxicity_Experience"])
    return frame.assign(step=np.minimum((100 * frame["rating"]).round() // 20, 4) + 1)
