"""The regressions: their comparison, their Lasso paths and their coefficients."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harmspectrum.analyses.regressions.words import SPECS
from harmspectrum.report.drawing import (
    BLUE,
    GREEN,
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
    return _kept(coefficients, "features", "features", labels)


def trait_pair_effects(coefficients: pd.DataFrame, labels: Labels) -> Figure:
    return _kept(coefficients, "trait_pairs", "trait pairs", labels)


def trait_by_feature_effects(coefficients: pd.DataFrame, labels: Labels) -> Figure:
    return _kept(coefficients, "trait_by_feature", "trait-by-feature terms", labels)


def trait_effects(coefficients: pd.DataFrame, labels: Labels) -> Figure:
    terms = coefficients.query("model == 'traits' and term != 'intercept'")
    if terms.empty:
        return blank_figure("The raters have no traits that vary.")
    significant = terms["p_value"].lt(0.05).groupby(terms["spec"]).sum()
    if len(significant) < 2:
        return blank_figure("There are too few raters to test their traits.")
    return _forest(
        f"Of {terms['term'].nunique()} trait terms, {significant['published']} have p < 0.05 under "
        f"the reconstructed spec, and {significant['crossed']} once each rater has an intercept",
        terms,
        labels,
        "95% interval",
    )


def _kept(coefficients: pd.DataFrame, model: str, what: str, labels: Labels) -> Figure:
    terms = coefficients[coefficients["model"] == model]
    if terms.empty or not (terms := terms[terms["selected"]]).size:
        return blank_figure(f"The Lasso kept no {what}.")
    kept = terms["spec"].value_counts()
    title = (
        f"{what.capitalize()} kept by the Lasso: {kept.get('published', 0)} under the published "
        f"spec, and {kept.get('crossed', 0)} under the crossed spec"
    )
    return _forest(title, terms, labels, "95% interval after selection")


def _forest(title: str, terms: pd.DataFrame, labels: Labels, interval: str) -> Figure:
    estimates = terms.groupby("term")["estimate"].mean()
    crossed = estimates.index.isin(terms.loc[terms["spec"] == "crossed", "term"])
    priority = pd.DataFrame({"crossed": crossed, "size": estimates.abs()})
    shown = priority.sort_values(["crossed", "size"], ascending=False).index[:MOST_ROWS]
    order = list(estimates[shown].sort_values(ascending=False).index)
    if len(order) < len(estimates):
        title += f" ({len(order)} shown)"
    figure, axes = canvas(title, rows_height(len(order)) + 0.2)
    axes.axvline(0, color="black", linewidth=0.8)
    by_spec = terms[terms["term"].isin(order)].groupby("spec", sort=False)
    for place, (spec, own) in enumerate(by_spec):
        rows = own["term"].map(order.index) + 0.28 * (place - (by_spec.ngroups - 1) / 2)
        colour, marker = SPEC_STYLES[spec]
        intervals(axes, rows, own, "estimate", color=colour, marker=marker, label=SPECS[spec])
    label_rows(axes, [labels(term) for term in order])
    axes.set_xlabel(f"Standardised effect, {interval}")
    legend_above(axes)
    return figure
