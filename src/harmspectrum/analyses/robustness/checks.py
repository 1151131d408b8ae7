"""Each term that the Lasso kept, under both specs, its default test and its permutation test."""

from contextlib import suppress

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.fits import estimates
from harmspectrum.analyses.regressions.predictors import Predictors, predictors
from harmspectrum.analyses.regressions.specs import fit_spec
from harmspectrum.analyses.robustness.shuffles import Shuffles
from harmspectrum.errors import InputError
from harmspectrum.progress import progress
from harmspectrum.tables.stacking import stack
from harmspectrum.tables.study import Study

SPECS = ("crossed", "published")
DEFAULT = ["estimate", "ci_low", "ci_high", "p_value", "q_value", "converged"]


def check_terms(
    study: Study, fits: pd.DataFrame, coefficients: pd.DataFrame, *, shuffles: int, seed: int
) -> pd.DataFrame:
    """Return a row for each trait, and for each term that the Lasso kept under either spec.

    Where a spec did not keep a term, its figures come from refitting the other spec's terms.
    Categories are coded as for the default tests, so that each row is about one contrast.
    """
    crossed = fits[fits["spec"] == "crossed"].set_index("model")
    if "null" not in crossed.index or len(crossed) == 1:
        return pd.DataFrame()
    data, linear = predictors(study, family="gaussian"), predictors(study)
    recoded = not data.frame.equals(linear.frame)
    tests = Shuffles(data, np.random.default_rng(seed), shuffles)
    tables = []
    for model in progress(crossed.index.drop("null"), "Permutation tests"):
        rows = coefficients.query("model == @model and term != 'intercept'").set_index("term")
        with suppress(InputError):  # too few raters may be left once small categories are gone
            rows = _refitted(model, rows, data) if recoded else rows
            tables.append(_of_model(model, rows, data, tests))
    return stack(tables)


def _refitted(model: str, rows: pd.DataFrame, data: Predictors) -> pd.DataFrame:
    """Fit each spec again with the default coding, and those of its terms that this coding has."""
    known = {*data.features, *data.order, *data.trait_pairs(), *data.trait_by_feature()}
    tables = [rows[rows["is_default"]]]
    for spec in SPECS:
        own = rows[(rows["spec"] == spec) & rows.index.isin(known)]
        terms = [*(data.traits if "trait" in model else []), *own.index]
        refit = estimates(fit_spec(data.frame, model, spec, terms)).drop("intercept")
        selected = refit.index.isin(own.index[own["selected"]])
        tables.append(refit.assign(spec=spec, selected=selected, is_default=False))
    return pd.concat(tables)


def _of_model(model: str, rows: pd.DataFrame, data: Predictors, tests: Shuffles) -> pd.DataFrame:
    own = {spec: rows[rows["spec"] == spec] for spec in SPECS}
    kept = {
        spec: table.index[table["selected"] | (model == "traits")] for spec, table in own.items()
    }
    terms = kept["crossed"].append(kept["published"]).unique()

    under, permuted = {}, pd.Series(np.nan, terms)
    for spec, other in (SPECS, SPECS[::-1]):
        under[spec] = own[spec].loc[kept[spec]]
        if len(lacking := kept[other].difference(kept[spec], sort=False)):
            refit = estimates(fit_spec(data.frame, model, spec, list(own[other].index)))
            under[spec] = pd.concat([under[spec], refit.reindex(lacking)])
        if permuted[kept[spec]].isna().any():
            permuted = permuted.fillna(tests.p_values(model, list(own[spec].index)))

    default = rows[rows["is_default"]]
    in_crossed, in_published = (terms.isin(kept[spec]) for spec in SPECS)
    table = pd.DataFrame(
        {
            "model": model,
            "kept_by": np.select([~in_published, ~in_crossed], SPECS, "both"),
            "after_selection": model != "traits",
            "estimate_published": under["published"]["estimate"],
            "p_published": under["published"]["p_value"],
            "estimate_crossed": under["crossed"]["estimate"],
            "p_crossed": under["crossed"]["p_value"],
            "default_spec": default["spec"],
            **{column: default[column] for column in DEFAULT},
            "p_permutation": permuted,
            "shuffles": tests.shuffles,
        },
        index=terms,
    )
    return table.astype({"converged": "boolean"}).rename_axis("term").reset_index()
