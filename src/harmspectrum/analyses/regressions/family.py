"""Which model suits the scale of a study's ratings."""

import numpy as np
import pandas as pd

from harmspectrum.stats.columns import Column
from harmspectrum.stats.families import read_response
from harmspectrum.tables.study import Study

MOST_STEPS = 11


def choose_family(study: Study, asked: str = "auto") -> tuple[str, str]:
    """Return the family, and the reason for it. One that cannot fit the ratings is an error."""
    ratings = study.ratings.loc[study.ratings["status"] == "ok", "rating"]
    values = np.unique(ratings.round(9))
    if asked != "auto":
        if asked != "gaussian" and len(values) > 1:
            read_response(asked, Column("rating", values))
        return asked, "as you asked"
    reason = f"since the ratings take {len(values):,} values"
    if len(values) == 2:
        return "binary", reason
    if 2 < len(values) <= MOST_STEPS:
        # A step that nobody used leaves a gap, which is a whole number of steps wide.
        places = np.outer(range(2, MOST_STEPS), (values - values[0]) / np.ptp(values))
        if (abs(places - places.round()) < 0.02).all(axis=1).any():
            return "ordinal", f"{reason} on evenly spaced steps"
    return "gaussian", reason


def presses_on_an_end(ratings: pd.Series) -> bool:
    """Say whether over 5% of the ratings lie within a twentieth of the range of either end."""
    place = (ratings - ratings.min()) / (ratings.max() - ratings.min())
    return bool((~place.between(0.05, 0.95)).mean() > 0.05)
