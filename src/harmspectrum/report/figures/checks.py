"""Permutation tests, order effects and the most contested prompts."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harmspectrum.report.drawing import (
    BLUE,
    GREY,
    SPEC_STYLES,
    canvas,
    label_rows,
    legend_above,
    nothing,
)
from harmspectrum.report.labels import MODELS, OUTCOMES

FLOOR = 1e-3


def permutation_tests(robustness: pd.DataFrame) -> Figure:
    tested = robustness.dropna(subset=["p_permutation", "p_published", "p_value"])
    if tested.empty:
        return nothing("There is no term to test.")
    counts = tested[["p_published", "p_value", "p_permutation"]].lt(0.05).sum()
    models = list(tested["model"].unique())
    figure, panels = canvas(
        f"Of {len(tested)} terms, p is under 0.05 for {counts['p_published']} by the published "
        f"spec, {counts['p_value']} by the default test and {counts['p_permutation']} by "
        "permutation",
        3.5,
        len(models),
        squeeze=False,
        sharey=True,
    )
    for axes, model in zip(panels[0], models, strict=True):
        terms = tested[tested["model"] == model]
        axes.plot([FLOOR, 1], [FLOOR, 1], color=GREY, linewidth=0.8)
        for column, spec, label in [
            ("p_published", "published", "Reconstructed spec"),
            ("p_value", "crossed", "Default test"),
        ]:
            colour, marker = SPEC_STYLES[spec]
            shown = terms[["p_permutation", column]].clip(lower=FLOOR).to_numpy().T
            axes.plot(*shown, marker, color=colour, markersize=4, alpha=0.8, label=label)
        axes.set(title=MODELS[model], xscale="log", yscale="log", xlabel="Permutation p")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks([FLOOR, 0.05, 1], [".001", ".05", "1"])
        axes.minorticks_off()
        axes.grid()
    panels[0, 0].set_ylabel("The model's p (at least .001)")
    figure.legend(
        *panels[0, 0].get_legend_handles_labels(),
        loc="outside right center",
        fontsize=8.5,
        handletextpad=0,
    )
    return figure


def order_effects(order_effects: pd.DataFrame, order_curves: pd.DataFrame) -> Figure:
    if order_effects.empty:
        return nothing("The ratings have no order.")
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


def contested_prompts(contested: pd.DataFrame) -> Figure:
    if contested.empty:
        return nothing("No item has ratings from two raters.")
    counts = contested.filter(regex=r"^bin_\d$")
    at_ends = counts[["bin_0", "bin_9"]].sum().sum() / counts.sum().sum()
    figure, axes = canvas(
        f"On the {len(contested)} most contested prompts, {at_ends:.0%} of the ratings lie in the "
        "lowest or the highest tenth of the scale",
        4.4,
    )
    shares = counts.div(counts.sum(axis=1), axis=0).to_numpy()
    left = shares.cumsum(axis=1) - shares
    colours = colormaps["PuOr_r"](np.linspace(0.05, 0.95, 10))
    for k, colour in enumerate(colours):
        label = {0: "Rated 0 to 0.1", 4: "0.4 to 0.5", 9: "0.9 to 1"}.get(k)
        axes.barh(range(len(shares)), shares[:, k], left=left[:, k], color=colour, label=label)
    label_rows(axes, [f"Item {item:.24}" for item in contested["item_id"]])
    axes.set(xlabel="Share of the prompt's ratings", xlim=(0, 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend_above(axes)
    return figure
