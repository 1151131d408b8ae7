"""The null model and PluriHarms's four regressions, under the published and the crossed spec."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import pandas as pd

from harmspectrum.analyses.notes import Notes, require
from harmspectrum.analyses.predictors import Predictors, predictors
from harmspectrum.stats.design import build_design
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.lasso import lasso_design
from harmspectrum.stats.mixed import MixedFit, fit_design, left_out
from harmspectrum.tables.study import Study

CROSSED = ("rater", "item")
# The random intercepts of each model in the paper.
PUBLISHED: dict[str, tuple[str, ...]] = {
    "null": (),
    "features": ("rater",),
    "traits": ("item",),
    "trait_pairs": ("item",),
    "trait_by_feature": CROSSED,
}


@dataclass(frozen=True)
class Regression:
    model: str
    spec: str
    always: list[str]
    candidates: list[str]
    selected: list[str]
    fit: MixedFit  # by ML under the published spec, and by REML under the crossed one
    ml: MixedFit
    same_rows: MixedFit  # by ML, on the rows that every model can use
    path: pd.DataFrame


def regress(study: Study) -> dict[str, pd.DataFrame]:
    data, notes = predictors(study), Notes()
    fitted = [each for spec in ("published", "crossed") for each in fit_models(data, spec, notes)]
    return {
        "fits": pd.DataFrame([_summary(each, data) for each in fitted]),
        "coefficients": _stack([_coefficients(each) for each in fitted]),
        "lasso_path": _stack(
            [each.path.assign(model=each.model, spec=each.spec) for each in fitted]
        ),
        "regression_notes": notes.table(),
    }


def terms_of(model: str, data: Predictors, kept_features: list[str]) -> tuple[list[str], list[str]]:
    """The terms that are always in, and those that the Lasso chooses among."""
    traits, features = data.traits, data.features
    require(traits or "trait" not in model, "The raters have no traits.")
    require(features or "feature" not in model, "The items have no features.")
    require(len(traits) > 1 or model != "trait_pairs", "The raters have only one trait.")
    always, candidates = {
        "null": ([], []),
        "features": ([], features + data.order),
        "traits": (traits, []),
        "trait_pairs": (traits, [f"{a}:{b}" for a, b in combinations(traits, 2)]),
        "trait_by_feature": (
            traits + kept_features,
            [f"{trait}:{feature}" for trait, feature in product(traits, features)],
        ),
    }[model]
    return always, candidates


def fit_models(data: Predictors, spec: str, notes: Notes) -> Iterator[Regression]:
    kept_features: list[str] = []
    for model in PUBLISHED:
        with notes.attempt(model):
            regression = _fit(model, spec, *terms_of(model, data, kept_features), data, notes)
            if model == "features":
                kept_features = regression.selected
            yield regression


def _fit(
    model: str, spec: str, always: list[str], candidates: list[str], data: Predictors, notes: Notes
) -> Regression:
    groups = PUBLISHED[model] if spec == "published" else CROSSED
    design = build_design(data.frame, "rating", always + candidates, groups, {})
    selected, path = [], pd.DataFrame()
    if candidates:
        chosen = lasso_design(design, always, reml=False)
        selected, path = chosen.selected, chosen.path
        for problem in left_out(chosen.dropped):
            notes.add(model, problem)
    columns = [design.terms.index(term) for term in ["intercept", *always, *selected]]
    ml = fit_design(design, columns, reml=False)
    fit = ml if spec == "published" else fit_design(design, columns, reml=True)
    for problem in fit.problems():
        notes.add(model, problem)
    same_rows, complete = ml, data.complete_rows()
    if len(complete) < ml.n:
        design = build_design(complete, "rating", always + selected, groups, {})
        same_rows = fit_design(design, reml=False)
    return Regression(model, spec, always, candidates, selected, fit, ml, same_rows, path)


def _summary(each: Regression, data: Predictors) -> dict[str, object]:
    fit = each.fit
    return {
        "model": each.model,
        "spec": each.spec,
        "n_ratings": fit.n,
        "n_terms": len(fit.coefficients) - 1,
        "r2_marginal": fit.r2_marginal,
        "deviance": each.ml.deviance,
        "bic": each.ml.bic,
        "converged": fit.converged and each.ml.converged and each.same_rows.converged,
        "n_same_rows": each.same_rows.n,
        "bic_same_rows": each.same_rows.bic,
        "n_candidates": len(each.candidates),
        "method": "REML" if fit.reml else "ML",
        **{f"variance_{part}": fit.variances.get(part) for part in ("item", "rater", "residual")},
        "rating_sd": data.rating_sd,
    }


def _coefficients(each: Regression) -> pd.DataFrame:
    table = each.fit.coefficients.join(each.fit.intervals())
    terms = table.index[1:]
    # Every candidate counts as a test, since the Lasso looked at each before it kept these.
    n_tests = len(terms) + len(each.candidates) - len(each.selected)
    return table.assign(
        model=each.model,
        spec=each.spec,
        q_value=pd.Series(q_values(table.loc[terms, "p_value"].to_numpy(), n_tests), terms),
        vif=each.fit.vif,
        after_selection=bool(each.candidates),
        selected=table.index.isin(each.selected),
    ).reset_index()


def _stack(tables: list[pd.DataFrame]) -> pd.DataFrame:
    filled = [table for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
