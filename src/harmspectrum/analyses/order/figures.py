"""How answers change from the first to the last."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harmspectrum.analyses.order.words import OUTCOMES
from harmspectrum.report.drawing import BLUE, blank_figure, canvas


def order_effects(order_effects: pd.DataFrame, order_curves: pd.DataFrame) -> Figure:
    if order_effects.empty:
        return blank_figure("The ratings have no order.")
    changed = order_effects.loc[order_effects["q_value"] < 0.05, "outcome"]
    named = ", ".join(OUTCOMES[outcome].lower() for outcome in changed) or "no measure"
    figure, panels = canvas(
        f"What changes from the first answer to the last (q < 0.05): {named}",
        3.1,
        len(order_effects),
        squeeze=False,
    )
    for axes, outcome in zip(panels[0], order_effects["outcome"], strict=True):
        curve = order_curves[order_curves["outcome"] == outcome]
        error = 1.96 * curve["std_error"].fillna(0)
        axes.errorbar(curve["progress"], curve["mean"], error, fmt="o-", color=BLUE, ms=3, lw=1)
        axes.set_title(OUTCOMES[outcome], fontsize=9)
        axes.set(xlabel="Way through", xticks=[0, 0.5, 1], xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    panels[0, 0].set_ylabel("Mean, 95% interval")
    return figure
