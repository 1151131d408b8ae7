"""The regressions: their comparison, their Lasso paths and their coefficients."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harmspectrum.analyses.regressions.words import SPECS, contrast, unit
from harmspectrum.errors import counted
from harmspectrum.report.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    blank_figure,
    canvas,
    intervals,
    label_rows,
    legend_above,
    rows_height,
)
from harmspectrum.report.labels import MODELS, Labels

MOST_ROWS = 25
SPEC_STYLES = {"published": (ORANGE, "s"), "crossed": (BLUE, "o"), "slopes": (GREEN, "D")}


def model_comparison(fits: pd.DataFrame) -> Figure:
    fits = fits.dropna(subset="bic_same_rows")
    if fits["model"].nunique() < 2:
        return blank_figure("There are no models to compare.")
    best = fits.loc[fits["bic_same_rows"].idxmin()]
    models = [model for model in MODELS if model in set(fits["model"])]
    figure, axes = canvas(
        f"On the same {best['n_same_rows']:,} ratings, the lowest BIC belongs to "
        f"'{MODELS[best['model']]}' under the {best['spec']} spec",
        rows_height(len(models), 0.42),
    )
    for shift, spec in [(-0.19, "published"), (0.19, "crossed")]:
        own = fits[fits["spec"] == spec]
        rows = np.array([models.index(model) for model in own["model"]]) + shift
        excess = own["bic_same_rows"] - best["bic_same_rows"]
        bars = axes.barh(rows, excess, 0.36, color=SPEC_STYLES[spec][0], label=SPECS[spec])
        axes.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=8.5)
    label_rows(axes, [MODELS[model] for model in models])
    axes.set(xlabel="BIC above the best model's (lower is better)", xmargin=0.1)
    legend_above(axes)
    return figure


def lasso_path(lasso_path: pd.DataFrame) -> Figure:
    if lasso_path.empty:
        return blank_figure("No model has terms to choose among.")
    models = list(lasso_path["model"].unique())
    figure, panels = canvas(
        "The Lasso keeps the terms whose refit has the lowest BIC", 3.5, len(models), squeeze=False
    )
    for axes, model in zip(panels[0], models, strict=True):
        for spec, path in lasso_path[lasso_path["model"] == model].groupby("spec", sort=False):
            colour, marker = SPEC_STYLES[spec]
            change = path["bic"] - path["bic"].iloc[0]
            axes.plot(path["n_terms"], change, color=colour)
            kept = path.at[change.idxmin(), "n_terms"]
            axes.plot(
                kept, change.min(), marker, color=colour, label=f"{spec.capitalize()}: {kept}"
            )
        axes.set(title=MODELS[model], xlabel="Terms kept")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.legend(fontsize=8.5, handletextpad=0.1)
    panels[0, 0].set_ylabel("Change in BIC")
    return figure


def feature_effects(coefficients: pd.DataFrame, labels: Labels) -> Figure:
    return _forest(coefficients, "features", "feature term", labels)


def trait_effects(coefficients: pd.DataFrame, labels: Labels) -> Figure:
    return _forest(coefficients, "traits", "trait term", labels)


def trait_pair_effects(coefficients: pd.DataFrame, labels: Labels) -> Figure:
    return _forest(coefficients, "trait_pairs", "trait pair", labels)


def trait_by_feature_effects(coefficients: pd.DataFrame, labels: Labels) -> Figure:
    return _forest(coefficients, "trait_by_feature", "trait-by-feature term", labels)


def _forest(coefficients: pd.DataFrame, model: str, noun: str, labels: Labels) -> Figure:
    """Draw the default tests of one model, or those with the smallest p-values."""
    terms = coefficients[coefficients["is_default"] & (coefficients["model"] == model)]
    if terms.empty:
        return blank_figure(f"The study has no {noun} that can be tested.")
    shown = terms.nsmallest(MOST_ROWS, "p_value").sort_values("estimate", ascending=False)
    shown = shown.reset_index(drop=True)
    title = (
        f"Of {counted(len(terms), noun)}, {terms['q_value'].lt(0.05).sum() or 'none'} can be told "
        "from zero after a false-discovery correction"
    )
    if len(shown) < len(terms):
        title += f" (the {len(shown)} with the smallest p are shown)"
    figure, axes = canvas(title, rows_height(len(shown)) + 0.2)
    axes.axvline(0, color="black", linewidth=0.8)
    for held, own in shown.groupby(shown["q_value"] < 0.05):
        colour, marker, label = (BLUE, "D", "q < 0.05") if held else (GREY, "o", "q ≥ 0.05")
        intervals(axes, own.index, own, "estimate", color=colour, marker=marker, label=label)
    label_rows(axes, [contrast(row, labels) for row in shown.itertuples()])
    axes.set_xlabel(f"Effect in {unit(terms['family'].iloc[0])}\n(95% interval, not corrected)")
    legend_above(axes)
    return figure
