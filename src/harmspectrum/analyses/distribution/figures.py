"""The ratings as they were given."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from harmspectrum.report.drawing import BLUE, blank_figure, canvas


def rating_distribution(ratings: pd.DataFrame) -> Figure:
    given = ratings["rating"].dropna()
    if given.empty:
        return blank_figure("No rating is usable.")
    at_ends = ((given <= 0.1) | (given >= 0.9)).mean()
    figure, axes = canvas(
        f"{at_ends:.0%} of the {len(given):,} ratings lie within a tenth of an end of the scale",
        3.2,
    )
    # The margin puts a rating on a bin's edge in the same bin however it was rounded.
    nudged = np.minimum(given + 1e-9, 1)
    sns.histplot(nudged, bins=20, binrange=(0, 1), color=BLUE, alpha=1, edgecolor="white", ax=axes)
    axes.set(xlabel="Rating (0 to 1)", ylabel="Ratings")
    return figure
