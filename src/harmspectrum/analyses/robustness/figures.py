"""Each term's p-values beside that of its permutation test."""

import pandas as pd
from matplotlib.figure import Figure

from harmspectrum.analyses.regressions.figures import SPEC_STYLES
from harmspectrum.report.drawing import GREY, blank_figure, canvas
from harmspectrum.report.labels import MODELS

FLOOR = 1e-3


def permutation_tests(robustness: pd.DataFrame) -> Figure:
    tested = robustness.dropna(subset=["p_permutation", "p_published", "p_value"])
    if tested.empty:
        return blank_figure("There is no term to test.")
    counts = tested[["p_published", "p_value", "p_permutation"]].lt(0.05).sum()
    models = list(tested["model"].unique())
    figure, panels = canvas(
        f"Of {len(tested)} terms, p is under 0.05 for {counts['p_published']} by the reconstructed "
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
