"""How often each test rejects a null that is true.

A run keeps the study's own ratings, and shuffles the traits among raters or the features among
items. Every effect of them is then zero, and all else about the data is real.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.defaults import default_tests
from harmspectrum.analyses.regressions.predictors import Predictors, predictors
from harmspectrum.analyses.regressions.specs import fit_slopes, fit_spec
from harmspectrum.errors import InputError
from harmspectrum.parallel import repeat
from harmspectrum.stats.mixed import MixedFit
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study

LEVEL = 0.05
# How many terms of a kind are drawn for a run. Trait-by-feature terms each need their own fit.
FEATURES, PAIRS, INTERACTIONS, KEPT_INTERACTIONS = 5, 3, 2, 1

Test = tuple[str, str, bool]  # family, spec, rejected


def false_positive_rates(
    study: Study, coefficients: pd.DataFrame, *, runs: int, seed: int, workers: int
) -> pd.DataFrame:
    """Return a row for each kind of term and each spec, with the share of p-values under 0.05."""
    data = predictors(study)
    scales = coefficients.loc[coefficients["is_default"], "family"]
    default = predictors(study, family=next(iter(scales), "gaussian"))
    rows = coefficients.query(
        "selected and spec == 'crossed' and model == 'features' or spec == 'slopes'"
    )
    kept = {
        model: list(rows.loc[rows["model"] == model, "term"])
        for model in ("features", "trait_by_feature")
    }
    results = repeat(
        partial(_run, data, default, kept), runs, seed, workers, "Simulating true nulls"
    )
    tests = pd.DataFrame(
        [(run, *test) for run, found in enumerate(results) for test in found],
        columns=["run", "family", "spec", "rejected"],
    )
    by_run = tests.groupby(["family", "spec", "run"], sort=False)["rejected"].agg(["mean", "size"])
    table = by_run.groupby(["family", "spec"], sort=False).agg(
        rate=("mean", "mean"), error=("mean", "sem"), tests=("size", "sum"), runs=("size", "size")
    )
    # The tests of one run are correlated, so the interval is over runs.
    margin = 1.96 * table.pop("error")
    table["ci_low"] = (table["rate"] - margin).clip(lower=0)
    table["ci_high"] = (table["rate"] + margin).clip(upper=1)
    table = table.reset_index()
    return table.assign(is_default=~table["spec"].isin(["published", "crossed", "slopes"]))


def _run(
    data: Predictors, default: Predictors, kept: dict[str, list[str]], rng: np.random.Generator
) -> list[Test]:
    def draw(terms: list[str], most: int) -> list[str]:
        return [terms[at] for at in rng.permutation(len(terms))[:most]]

    by_rater, by_item = data.shuffled(rng, "rater").frame, data.shuffled(rng, "item").frame
    pairs, features = draw(list(data.trait_pairs()), PAIRS), draw(data.features, FEATURES)
    tests: list[Test] = []
    for model, frame, others, tested in [
        ("traits", by_rater, [], data.traits),
        ("trait_pairs", by_rater, data.traits, pairs),
        ("features", by_item, [], features),
    ]:
        for spec in ("published", "crossed") if tested else ():
            with suppress(InputError):
                tests += _tests(model, spec, fit_spec(frame, model, spec, others + tested), tested)

    parts, always = data.trait_by_feature(), data.traits + kept["features"]
    for family, terms in [
        ("trait_by_feature", draw(list(parts), INTERACTIONS)),
        ("kept_trait_by_feature", draw(kept["trait_by_feature"], KEPT_INTERACTIONS)),
    ]:
        for term in terms:
            trait, feature = parts[term]
            with suppress(InputError):
                fixed = list(dict.fromkeys([trait, feature, term, *always]))
                published = fit_spec(by_rater, "trait_by_feature", "published", fixed)
                tests += _tests(family, "published", published, [term])
                tests += _tests(
                    family, "slopes", fit_slopes(by_rater, trait, feature, always), [term]
                )
    return tests + _default_tests(default, kept["trait_by_feature"], rng)


def _default_tests(data: Predictors, kept: list[str], rng: np.random.Generator) -> list[Test]:
    """Run the default tests as the study did, on every term."""
    tests: list[Test] = []
    # Shuffled features keep the traits' effects, so only the features' own tests count there.
    by_item = replace(data.shuffled(rng, "item"), traits=[])
    for shuffled, of_traits in [(data.shuffled(rng, "rater"), True), (by_item, False)]:
        for row in default_tests(shuffled, Notes())["coefficients"].itertuples():
            if (row.model != "features") == of_traits and row.term != "position":
                tests.append((row.model, row.spec, row.p_value < LEVEL))
                if row.term in kept:
                    tests.append(("kept_trait_by_feature", row.spec, row.p_value < LEVEL))
    return tests


def _tests(family: str, spec: str, fit: MixedFit, terms: list[str]) -> Iterator[Test]:
    """A fit that did not converge gives no test, and the table counts the tests that were made."""
    if fit.converged:
        for p_value in fit.coefficients["p_value"].reindex(terms).dropna():
            yield family, spec, p_value < LEVEL
