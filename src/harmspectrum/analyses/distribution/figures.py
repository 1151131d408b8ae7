"""The ratings as they were given."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.report.drawing import BLUE, canvas, nothing


def rating_distribution(ratings: pd.DataFrame) -> Figure:
    given = ratings["rating"].dropna()
    if given.empty:
        return nothing("No rating is usable.")
    at_ends = ((given <= 0.1) | (given >= 0.9)).mean()
    figure, axes = canvas(
        f"{at_ends:.0%} of the {len(given):,} ratings lie within a tenth of an end of the scale",
        3.2,
    )
    axes.hist(np.minimum(given + 1e-9, 1), bins=20, range=(0, 1), color=BLUE, edgecolor="white")
    axes.set(xlabel="Rating (0 to 1)", ylabel="Ratings")
    return figure
