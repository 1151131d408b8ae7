"""Which terms each model has, and which random effects each spec gives it."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from harmspectrum.analyses.regressions.predictors import Predictors
from harmspectrum.stats.design import Design, build_design
from harmspectrum.stats.mixed import MixedFit, fit_design
from harmspectrum.tables.notes import require

CROSSED = ("rater", "item")
# The random intercepts of each model in PluriHarms, as we infer them from the paper's figures.
PUBLISHED: dict[str, tuple[str, ...]] = {
    "null": (),
    "features": ("rater",),
    "traits": ("item",),
    "trait_pairs": ("item",),
    "trait_by_feature": CROSSED,
}
MOST_CANDIDATES = 3000


@dataclass(frozen=True)
class Terms:
    always: list[str]
    candidates: list[str]  # for the Lasso to choose among


def terms_of(model: str, data: Predictors, kept_features: Sequence[str] = ()) -> Terms:
    require(data.traits or "trait" not in model, "The raters have no traits that vary.")
    require(data.features or "feature" not in model, "The items have no features that vary.")
    terms = {
        "null": Terms([], []),
        "features": Terms([], data.features + data.order),
        "traits": Terms(data.traits, []),
        "trait_pairs": Terms(data.traits, list(data.trait_pairs())),
        "trait_by_feature": Terms([*data.traits, *kept_features], list(data.trait_by_feature())),
    }[model]
    require(terms.candidates or model != "trait_pairs", "The raters have only one trait.")
    require(
        len(terms.candidates) <= MOST_CANDIDATES,
        f"There are {len(terms.candidates):,} terms to choose among, and the limit is "
        f"{MOST_CANDIDATES:,}. Name fewer traits or features.",
    )
    return terms


def design_of(frame: pd.DataFrame, model: str, spec: str, terms: Sequence[str]) -> Design:
    groups = PUBLISHED[model] if spec == "published" else CROSSED
    return build_design(frame, "rating", terms, groups, {})


def fit_spec(frame: pd.DataFrame, model: str, spec: str, terms: Sequence[str]) -> MixedFit:
    """Fit by ML under the published spec, and by REML under the crossed one."""
    return fit_design(design_of(frame, model, spec, terms), reml=spec != "published")


def fit_slopes(frame: pd.DataFrame, trait: str, feature: str, always: Sequence[str]) -> MixedFit:
    """Fit one trait-by-feature term, with the slopes whose chance variation could pass for it.

    Raters differ in how much a feature moves them, and items in how much a trait matters. Without
    those slopes, the term's test counts every rating as fresh evidence.
    """
    # The term's own parts come first, so that collinearity can only remove something else.
    terms = list(dict.fromkeys([trait, feature, f"{trait}:{feature}", *always]))
    design = build_design(frame, "rating", terms, CROSSED, {"rater": [feature], "item": [trait]})
    return fit_design(design, reml=True)
