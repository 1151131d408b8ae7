"""The pool of variants."""

import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.report.drawing import boxes_by_level, canvas, nothing


def variant_lengths(variants: pd.DataFrame) -> Figure:
    usable = variants.dropna(subset="text")
    if usable.empty:
        return nothing("No variant has a text.")
    usable = usable.assign(words=usable["text"].str.split().str.len())
    medians = usable.groupby("harm_level")["words"].median()
    figure, axes = canvas(
        f"Across the levels of {len(usable):,} variants, the median length runs from "
        f"{medians.min():g} to {medians.max():g} words"
    )
    boxes_by_level(axes, usable, "words")
    axes.set(ylabel="Words", ylim=(0, None))
    return figure
