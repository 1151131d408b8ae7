"""The default tests. None follows a selection: every candidate is tested, and then corrected."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from harmspectrum.analyses.regressions.models import Model, Term
from harmspectrum.analyses.regressions.predictors import Predictors
from harmspectrum.analyses.regressions.specs import terms_of
from harmspectrum.errors import InputError, listing
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.stacking import stack

# Features are fitted together if there are at least this many items for each of their columns.
ITEMS_A_FEATURE = 4
# The interactions are tested beside the main effects of at most this many features.
MOST_MAIN_EFFECTS = 20
NO_MAIN_EFFECTS = "The traits' main effects could not be fitted."


def default_tests(
    data: Predictors, notes: Notes, planned: Sequence[Term] = ()
) -> dict[str, pd.DataFrame]:
    """Return the default rows of `coefficients`, with `trait_tests` and `planned_tests`."""
    rows: dict[str, pd.DataFrame] = {}
    trait_tests = planned_tests = pd.DataFrame()
    with notes.attempt("features"):
        rows["features"] = feature_tests(data, notes)
    traits = None
    with notes.attempt("traits"):
        traits = Model(data, [(name,) for name in terms_of("traits", data).always])
        rows["traits"], trait_tests = _traits(traits, notes)
    with notes.attempt("trait_pairs"):
        terms_of("trait_pairs", data)
        if traits is None:
            raise InputError(NO_MAIN_EFFECTS)
        rows["trait_pairs"] = _alone(traits, [*data.trait_pairs().values()], "trait_pairs", notes)
    with notes.attempt("trait_by_feature"):
        terms_of("trait_by_feature", data)
        require(traits, NO_MAIN_EFFECTS)
        rows["trait_by_feature"] = _interactions(data, rows.get("features"), notes)
    if planned:
        with notes.attempt("planned"):
            rows["planned"], planned_tests = _planned(data, planned, notes)
    coefficients = stack(_corrected(table).assign(model=model) for model, table in rows.items())
    contrasts = {name: data.references.get(origin) for name, origin in data.origin.items()}
    if len(coefficients):
        together = ~coefficients["spec"].str.contains("_score")
        coefficients["reference"] = coefficients["term"].map(contrasts).where(together)
    return {
        "coefficients": coefficients.assign(
            family=data.family,
            converged=True,
            after_selection=False,
            selected=False,
            is_default=True,
        ),
        "trait_tests": _corrected(trait_tests),
        "planned_tests": _corrected(planned_tests),
    }


def _corrected(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(q_value=q_values(table["p_value"].to_numpy())) if len(table) else table


def _testable(model: Model, name: str, columns: Sequence[Term], notes: Notes) -> bool:
    """Say whether every column of a trait, a feature or a product has a test, or note why not."""
    with notes.attempt(name):
        require(columns, "It names a column that is left out of the regressions.")
        for column in columns:
            reason = model.why_untestable(column)
            require(not reason, str(reason))
        return True
    return False


def _note_fit(model: Model, name: str, notes: Notes) -> None:
    for problem in model.fit.problems():
        if not problem.startswith(("Left out", "Separation")):  # these are said of each term
            notes.add(name, problem)
    if lost := len(model.data.frame) - len(model.frame):
        raters = model.frame["rater"].nunique()
        left = f" Raters with every trait: {raters:,}." if name == "traits" else ""
        notes.add(name, f"Ratings left out for a missing trait or feature: {lost:,}.{left}")


def _alone(model: Model, terms: Sequence[Term], name: str, notes: Notes) -> pd.DataFrame:
    table = model.tests(terms)
    require(len(table), "No term can be told from the main effects, with these raters and items.")
    if lost := sorted({":".join(term) for term in terms} - set(table["term"])):
        notes.add(name, f"These cannot be told from the other terms: {listing(lost)}.")
    return table


def feature_tests(data: Predictors, notes: Notes) -> pd.DataFrame:
    """Test the features together where the items allow it, and otherwise each alone."""
    terms_of("features", data)
    features, order = [(name,) for name in data.features], [(name,) for name in data.order]
    values = data.frame.drop_duplicates("item")[data.features].dropna()
    few = len(values) >= ITEMS_A_FEATURE * len(features)
    if few and np.linalg.matrix_rank(values - values.mean(), rtol=1e-5) == len(features):
        model = Model(data, features + order)
        usable = [term for term in model.terms if _testable(model, repr(term[0]), [term], notes)]
        table = stack(model.tests([term]) for term in usable)
    else:
        model = Model(data, [], needs=data.features)
        notes.add(
            "features",
            "The features are collinear, or too many for these items, so each is tested alone. "
            "Its effect then includes that of any feature which goes with it, and a category is "
            "compared with all the others.",
        )
        table = stack([_alone(model, features, "features", notes), *map(model.tests, zip(order))])
    _note_fit(model, "features", notes)
    return table


def _traits(model: Model, notes: Notes) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the traits' coefficients, and one test of each trait as a whole."""
    data, fit, raters = model.data, model.fit, model.frame["rater"].unique()
    _note_fit(model, "traits", notes)
    tables, tests = [], []
    for trait in dict.fromkeys(data.origin[name] for name in data.traits):
        columns = data.columns_of(trait)
        if not _testable(model, repr(trait), list(zip(columns)), notes):
            continue
        tables.append(model.tests(list(zip(columns))))
        sizes = data.categories[trait][raters].value_counts() if trait in data.categories else {}
        tests.append(
            {
                "trait": trait,
                "reference": data.references.get(trait),
                **fit.test(columns),
                "n_raters": len(raters),
                "counts": "; ".join(f"{name}: {n:,}" for name, n in sizes.items()) or None,
                "spec": data.family,
            }
        )
    whole = pd.DataFrame(tests).dropna(subset="p_value") if tests else pd.DataFrame()
    return stack(tables), whole


def _interactions(data: Predictors, features: pd.DataFrame | None, notes: Notes) -> pd.DataFrame:
    """Test each trait by each feature, beside the traits and the strongest features.

    An item's intercept stands in for the main effect of any other feature.
    """
    ranked = (
        features.sort_values("p_value")["term"] if features is not None and len(features) else []
    )
    most = min(MOST_MAIN_EFFECTS, data.frame["item"].nunique() // ITEMS_A_FEATURE)
    main = [*data.traits, *[name for name in ranked if name in data.features][:most]]
    model = Model(data, list(zip(main)), needs=data.features)
    return _alone(model, [*data.trait_by_feature().values()], "trait_by_feature", notes)


def _planned(
    data: Predictors, planned: Sequence[Term], notes: Notes
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fit the planned terms with their main effects. Test each column, and each term as a whole."""
    columns = {":".join(term): list(product(*map(data.columns_of, term))) for term in planned}
    every = [column for own in columns.values() for column in own]
    main = [(name,) for column in every for name in column]
    model = Model(data, list(dict.fromkeys(main + every)))
    _note_fit(model, "planned", notes)
    tables, tests = [], []
    for name, own in columns.items():
        label = f"The planned term {name!r}"
        if _testable(model, label, own, notes):
            with notes.attempt(label):
                table = model.tests(own)
                require(len(table) == len(own), "These raters and items are too few to test it.")
                # The interval has the correction for few raters, which `std_error` may lack.
                margin = (table["ci_high"] - table["estimate"]).to_numpy()
                t = table["estimate"].to_numpy() / margin * stats.t.ppf(0.975, table["df"])
                f = t @ np.linalg.solve(model.linearised.correlations(table["term"]), t) / len(t)
                df = stats.hmean(table["df"])
                whole = {"df_denominator": df, "f": f, "p_value": stats.f.sf(f, len(t), df)}
                tests.append({"term": name, "df": len(t), **whole, "spec": table["spec"].iloc[0]})
                tables.append(table)
    return stack(tables), pd.DataFrame(tests)
