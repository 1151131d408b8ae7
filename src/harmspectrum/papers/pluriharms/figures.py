"""The paper's figures beside ours."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harmspectrum.report.drawing import BLUE, RED, canvas, label_rows, legend_above, rows_height


def replication(replication: pd.DataFrame) -> Figure:
    sized = replication[
        ~replication["measure"].isin(["sign", "present", "peak", "false_positives"])
    ]
    sized = sized.reset_index(drop=True)
    reproduced = sized["verdict"] == "reproduced"
    figure, axes = canvas(
        f"{reproduced.sum()} of {len(sized)} published figures match our reconstruction",
        rows_height(len(sized)),
    )
    gap = sized["ours"] / sized["published"] - 1
    allowed = sized["tolerance"] / sized["published"]
    axes.barh(sized.index, 2 * allowed, 0.7, left=-allowed, color="#DDDDDD", label="Tolerance")
    axes.axvline(0, color="black", linewidth=0.8)
    axes.plot(gap[reproduced], sized.index[reproduced], "o", color=BLUE, label="Reproduced")
    axes.plot(gap[~reproduced], sized.index[~reproduced], "X", color=RED, label="Differs")
    label_rows(axes, list(sized["claim"].mask(sized["secondary"], sized["claim"] + " *")))
    axes.use_sticky_edges = False
    axes.set_xlabel("Ours, relative to the published figure (* second-hand)")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_above(axes)
    return figure
