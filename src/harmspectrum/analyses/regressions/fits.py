"""PluriHarms's regressions with their Lasso, and the step that adds the default tests to them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.defaults import default_tests
from harmspectrum.analyses.regressions.family import choose_family
from harmspectrum.analyses.regressions.planned import read_terms
from harmspectrum.analyses.regressions.predictors import Predictors, predictors
from harmspectrum.analyses.regressions.specs import (
    PUBLISHED,
    Terms,
    design_of,
    fit_slopes,
    fit_spec,
    terms_of,
)
from harmspectrum.analyses.regressions.tables import FAMILY_NOTE
from harmspectrum.errors import InputError
from harmspectrum.progress import progress
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.lasso import lasso_design
from harmspectrum.stats.mixed import MixedFit, fit_design, left_out
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.stacking import stack
from harmspectrum.tables.study import Study


@dataclass(frozen=True)
class Regression:
    model: str
    spec: str
    terms: Terms
    selected: list[str]
    fit: MixedFit  # by ML under the published spec, and by REML under the crossed one
    ml: MixedFit
    path: pd.DataFrame


def regress(
    study: Study, family: str = "auto", terms: Sequence[str] = ()
) -> dict[str, pd.DataFrame]:
    """Run the default tests, and fit PluriHarms's linear models beside them."""
    notes, linear = Notes(), Notes()
    planned, (family, reason) = read_terms(study, terms), choose_family(study, family)
    notes.add(FAMILY_NOTE, f"The default tests use the {family} family, {reason}.")
    defaults = default_tests(predictors(study, notes, family), notes, planned)
    data = predictors(study)
    for name, reference in data.references.items():
        linear.add(repr(name), f"Its categories are compared with {reference!r}.")
    fitted = [each for spec in ("published", "crossed") for each in fit_models(data, spec, linear)]
    interactions = [each for each in fitted if each.model == "trait_by_feature"]
    paths = [each.path.assign(model=each.model, spec=each.spec) for each in fitted]
    rows = stack([*map(_coefficients, fitted), _slopes(interactions, data, linear)])
    return defaults | {
        "fits": pd.DataFrame([_summary(each, data) for each in fitted]),
        "coefficients": stack(
            [rows.assign(family="gaussian", is_default=False), defaults["coefficients"]]
        ),
        "lasso_path": stack(paths),
        "regression_notes": _joined(notes.table(), linear.table()),
    }


def _joined(default: pd.DataFrame, linear: pd.DataFrame) -> pd.DataFrame:
    """Add the notes that only the Lasso's linear models need, and say that they are theirs."""
    own = linear[~linear["note"].isin(default["note"])]
    own = own.assign(note="Under the linear specs of PluriHarms: " + own["note"].astype(str))
    # What the default tests answered is not left out of the study.
    unanswered = own["analysis"] == "null"
    return stack([default, own.assign(left_out=own["left_out"] & unanswered)])


def fit_models(
    data: Predictors, spec: str, notes: Notes, models: Iterable[str] = PUBLISHED
) -> Iterator[Regression]:
    kept_features: list[str] = []
    for model in models:
        with notes.attempt(model):
            regression = _fit(model, spec, terms_of(model, data, kept_features), data, notes)
            if model == "features":
                kept_features = regression.selected
            yield regression


def _fit(model: str, spec: str, terms: Terms, data: Predictors, notes: Notes) -> Regression:
    design = design_of(data.frame, model, spec, terms.always + terms.candidates)
    if terms.candidates:
        chosen = lasso_design(design, terms.always, reml=False)
        selected, path, ml = chosen.selected, chosen.path, chosen.fit
        for problem in left_out(chosen.dropped):
            notes.add(model, problem)
    else:
        selected, path, ml = [], pd.DataFrame(), fit_design(design, reml=False)
    columns = [design.terms.index(term) for term in ["intercept", *terms.always, *selected]]
    fit = ml if spec == "published" else fit_design(design, columns, reml=True)
    _require_spare_levels(fit, spec, data)
    for problem in fit.problems():
        notes.add(model, problem)
    if fit.n_missing:
        raters = data.frame.dropna(subset=data.traits)["rater"].nunique()
        left = f" Raters with every trait: {raters:,}." if terms.always else ""
        notes.add(
            model, f"Ratings left out for a missing trait or feature: {fit.n_missing:,}.{left}"
        )
    if model == "features" and len(data.features) >= data.frame["item"].nunique():
        notes.add(
            model, "There are as many features as items, so the Lasso's choice is mostly chance."
        )
    return Regression(model, spec, terms, selected, fit, ml, path)


def _require_spare_levels(fit: MixedFit, spec: str, data: Predictors) -> None:
    """Terms that describe raters can be tested only against the raters that they leave over."""
    own = {"rater": [*data.traits, *data.trait_pairs()], "item": data.features}
    for unit, effects in fit.effects.items():
        n_terms = fit.coefficients.index.isin(own[unit]).sum()
        require(
            not n_terms or len(effects) > n_terms + 2,
            f"{len(effects):,} {unit}s are too few for the terms that describe them "
            f"({n_terms:,}), under the {spec} spec.",
        )


def _summary(each: Regression, data: Predictors) -> dict[str, object]:
    fit, complete = each.fit, data.complete_rows()
    same_rows = each.ml if len(complete) == fit.n else None
    if same_rows is None:
        # Too few rows may have every trait and feature. The model then has no BIC to compare.
        with suppress(InputError):
            design = design_of(complete, each.model, each.spec, each.terms.always + each.selected)
            same_rows = fit_design(design, reml=False)
    return {
        "model": each.model,
        "spec": each.spec,
        "n_ratings": fit.n,
        "n_terms": len(fit.coefficients) - 1,
        "r2_marginal": fit.r2_marginal,
        "r2_crossed": _r2_crossed(each, data),
        "deviance": each.ml.deviance,
        "bic": each.ml.bic,
        "converged": fit.converged and each.ml.converged,
        "n_same_rows": len(complete),
        "bic_same_rows": same_rows.bic if same_rows and same_rows.converged else np.nan,
        "n_candidates": len(each.terms.candidates),
        "method": "REML" if fit.reml else "ML",
        **{
            f"variance_{part}": fit.variances.get(part, np.nan)
            for part in ("item", "rater", "residual")
        },
        "rating_sd": data.rating_sd,
    }


def _r2_crossed(each: Regression, data: Predictors) -> float:
    """Give the R² of the same terms with both intercepts, apart from any change of the terms."""
    if each.spec == "crossed":
        return each.fit.r2_marginal
    with suppress(InputError):
        fit = fit_spec(data.frame, each.model, "crossed", each.terms.always + each.selected)
        _require_spare_levels(fit, "crossed", data)
        if fit.converged:
            return fit.r2_marginal
    return np.nan


def estimates(fit: MixedFit) -> pd.DataFrame:
    return fit.coefficients.join(fit.intervals()).assign(vif=fit.vif, converged=fit.converged)


def corrected(table: pd.DataFrame, n_not_kept: int) -> pd.Series:
    """Return q-values. Every candidate counts as a test, since the Lasso looked at each of them."""
    p_values = table["p_value"].drop("intercept", errors="ignore")
    return pd.Series(q_values(p_values.to_numpy(), n_not_kept), p_values.index)


def _coefficients(each: Regression) -> pd.DataFrame:
    table = estimates(each.fit)
    selected = table.index.isin(each.selected)
    return table.assign(
        model=each.model,
        spec=each.spec,
        q_value=corrected(table, len(each.terms.candidates) - len(each.selected)),
        after_selection=bool(each.terms.candidates),
        selected=selected,
    ).reset_index()


def _slopes(interactions: list[Regression], data: Predictors, notes: Notes) -> pd.DataFrame:
    """Test the trait-by-feature terms that either spec kept, each in a fit of its own."""
    kept = dict.fromkeys(term for each in interactions for term in each.selected)
    parts, rows = data.trait_by_feature(), []
    for term in progress(kept, "Random slopes"):
        with notes.attempt("Random slopes"):
            fit = fit_slopes(data.frame, *parts[term], interactions[-1].terms.always)
            require(term not in fit.dropped, f"{term!r} is collinear with its parts.")
            slopes = {f"variance_{u}_slope": fit.variances[f"{u}_slope"] for u in ("rater", "item")}
            rows.append(estimates(fit).loc[[term]].assign(**slopes))
            if not fit.converged:
                notes.add("Random slopes", f"The fit of {term!r} did not converge.")
    if not rows:
        return pd.DataFrame()
    table = pd.concat(rows)
    return table.assign(
        model="trait_by_feature",
        spec="slopes",
        q_value=corrected(table, len(parts) - len(table)),
        after_selection=True,
        selected=True,
    ).reset_index()
