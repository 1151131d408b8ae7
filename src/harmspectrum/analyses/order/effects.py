"""Order and fatigue: how answers change from a rater's first to their last."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.fits import corrected, estimates
from harmspectrum.analyses.regressions.specs import CROSSED
from harmspectrum.stats.design import build_design
from harmspectrum.stats.mixed import fit_design
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.study import Study

STRETCHES = 10


def order_effects(study: Study) -> dict[str, pd.DataFrame]:
    """Each outcome's change from the first position to the last, with a slope for each rater."""
    notes, effects, curves = Notes(), [], []
    with notes.attempt("Order effects"):
        frame = _outcomes(study.ratings)
        if frame.groupby("item")["progress"].nunique().max() == 1:
            notes.add("Order effects", "Everyone saw one order, so it is confounded with content.")
        for outcome in ("rating", "distance", "extreme", "unsure"):
            if frame[outcome].nunique() > 1:
                design = build_design(
                    frame, outcome, ["progress"], CROSSED, {"rater": ["progress"]}
                )
                fit = fit_design(design, reml=True)
                effects.append(estimates(fit).loc[["progress"]].set_axis([outcome]))
                curves.append(_curve(frame, outcome))
    if not effects:
        return {
            "order_effects": pd.DataFrame(),
            "order_curves": pd.DataFrame(),
            "order_notes": notes.table(),
        }
    table = pd.concat(effects).drop(columns="vif").rename_axis("outcome")
    return {
        "order_effects": table.assign(q_value=corrected(table, 0)).reset_index(),
        "order_curves": pd.concat(curves),
        "order_notes": notes.table(),
    }


def _outcomes(ratings: pd.DataFrame) -> pd.DataFrame:
    answered = ratings["status"].isin(["ok", "unsure"]) & ratings["position"].notna()
    first = ratings[answered & ratings["repeat"].eq(0)]
    require(
        first["position"].nunique() > 1, "The ratings do not say in what order they were given."
    )
    position, rating = first["position"].astype(float), first["rating"]
    by_item = rating.groupby(first["item_id"])
    others = by_item.transform("count") - 1
    consensus = (by_item.transform("sum") - rating) / others.where(others > 0)
    return pd.DataFrame(
        {
            "rater": first["rater_id"],
            "item": first["item_id"],
            "progress": (position - position.min()) / (position.max() - position.min()),
            "rating": rating,
            "distance": (rating - consensus).abs(),
            "extreme": rating.isin([0, 1]).astype(float).mask(rating.isna()),
            "unsure": first["status"].eq("unsure").astype(float),
        }
    )


def _curve(frame: pd.DataFrame, outcome: str) -> pd.DataFrame:
    """The mean in each stretch of the order, net of which items fell there."""
    values = frame[outcome]
    net = values - values.groupby(frame["item"]).transform("mean") + values.mean()
    stretch = np.minimum(frame["progress"] * STRETCHES, STRETCHES - 1).astype(int)
    by_stretch = net.groupby([stretch, frame["rater"]]).mean().groupby(level=0)
    curve = by_stretch.agg(mean="mean", std_error="sem")
    return curve.assign(outcome=outcome, progress=(curve.index + 0.5) / STRETCHES)
