"""Does a finding hold? Each term under both specs, its default test and its permutation test."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.fits import corrected, estimates
from harmspectrum.analyses.regressions.predictors import Predictors, predictors
from harmspectrum.analyses.regressions.specs import fit_spec
from harmspectrum.analyses.robustness.shuffles import Shuffles
from harmspectrum.progress import progress
from harmspectrum.tables.stacking import stack
from harmspectrum.tables.study import Study

SPECS = ("crossed", "published")
DEFAULT = ["estimate", "ci_low", "ci_high", "p_value", "q_value", "converged"]


def check_terms(
    study: Study, fits: pd.DataFrame, coefficients: pd.DataFrame, *, shuffles: int, seed: int
) -> pd.DataFrame:
    """A row for each trait, and for each term that the Lasso kept under either spec.

    Where a spec did not keep a term, its figures come from refitting the other spec's terms.
    """
    crossed = fits[fits["spec"] == "crossed"].set_index("model")
    if "null" not in crossed.index or len(crossed) == 1:
        return pd.DataFrame()
    data = predictors(study)
    tests = Shuffles(data, np.random.default_rng(seed), shuffles)
    tables = []
    for model in progress(crossed.index.drop("null"), "Permutation tests"):
        rows = coefficients.query("model == @model and term != 'intercept'").set_index("term")
        tables.append(_of_model(model, rows, crossed.at[model, "n_candidates"], data, tests))
    return stack(tables)


def _of_model(
    model: str, rows: pd.DataFrame, n_candidates: int, data: Predictors, tests: Shuffles
) -> pd.DataFrame:
    own = {spec: rows[rows["spec"] == spec] for spec in SPECS}
    kept = {
        spec: table.index[table["selected"] | (model == "traits")] for spec, table in own.items()
    }
    terms = kept["crossed"].append(kept["published"]).unique()

    under, permuted = {}, pd.Series(np.nan, terms)
    for spec, other in (SPECS, SPECS[::-1]):
        under[spec] = own[spec].loc[kept[spec], DEFAULT]
        if len(lacking := kept[other].difference(kept[spec], sort=False)):
            refit = estimates(fit_spec(data.frame, model, spec, list(own[other].index)))
            refit["q_value"] = corrected(refit, n_candidates - len(kept[other]))
            under[spec] = pd.concat([under[spec], refit.loc[lacking, DEFAULT]])
        if permuted[kept[spec]].isna().any():
            permuted = permuted.fillna(tests.p_values(model, list(own[spec].index)))

    default_spec = "slopes" if model == "trait_by_feature" else "crossed"
    default = rows[rows["spec"] == "slopes"] if default_spec == "slopes" else under["crossed"]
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
            "default_spec": default_spec,
            **{column: default[column] for column in DEFAULT},
            "p_permutation": permuted,
            "shuffles": tests.shuffles,
        },
        index=terms,
    )
    return table.astype({"converged": "boolean"}).reset_index()
