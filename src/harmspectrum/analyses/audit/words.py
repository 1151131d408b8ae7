"""The words for the kinds of term that the audit checks."""

from harmspectrum.analyses.regressions.words import SPECS

__all__ = ["FAMILIES", "KINDS", "SPECS"]

FAMILIES = {
    "traits": "Traits",
    "trait_pairs": "Trait pairs",
    "features": "Features",
    "trait_by_feature": "Trait-by-feature terms",
    "kept_trait_by_feature": "The kept trait-by-feature terms",
}
KINDS = {"trait": "A trait", "feature": "A feature", "trait_by_feature": "A trait by a feature"}
