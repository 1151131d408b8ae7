"""Which features and traits move the ratings."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.analyses.regressions.words import named_effects
from harmspectrum.errors import counted
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> list[str]:
    # A fit that did not converge is in the tables, marked, but makes no headline.
    fits, coefficients = results.tables["fits"].query("converged"), results.tables["coefficients"]
    return [*_features(fits, coefficients, labels), *_traits(fits, coefficients, labels)]


def _features(fits: pd.DataFrame, coefficients: pd.DataFrame, labels: Labels) -> Iterator[str]:
    fit = fits[fits["model"] == "features"].set_index("spec")
    if {"published", "crossed"} <= set(fit.index):
        kept = coefficients.query("model == 'features' and spec == 'crossed' and selected")
        published, crossed = fit.loc["published"], fit.loc["crossed"]
        same_terms = published["r2_crossed"]
        yield (
            f"Features of the prompt have a marginal R² of {published['r2_marginal']:.3f} under "
            f"the reconstructed spec, with {counted(published['n_terms'], 'term')} kept"
            + (
                f", and of {same_terms:.3f} with the same terms and a random intercept per prompt. "
                if published["n_terms"] and pd.notna(same_terms)
                else ". "
            )
            + "With random intercepts for both raters and prompts, the Lasso keeps "
            + f"{len(kept) or 'none'}"
            + (
                f" (R² {crossed['r2_marginal']:.3f}): {named_effects(kept, labels)}."
                if len(kept)
                else "."
            )
        )


def _traits(fits: pd.DataFrame, coefficients: pd.DataFrame, labels: Labels) -> Iterator[str]:
    terms = coefficients.query("model == 'traits' and term != 'intercept'")
    published, crossed = (terms[terms["spec"] == spec] for spec in ("published", "crossed"))
    if fits["model"].eq("traits").sum() < 2 or published.empty or crossed.empty:
        return
    r2 = fits.set_index(["model", "spec"]).at[("traits", "published"), "r2_marginal"]
    significant = crossed[crossed["p_value"] < 0.05]
    yield (
        f"Traits of the rater have a marginal R² of {r2:.4f}. The reconstructed spec treats one "
        f"person's ratings as independent, and gives p < 0.05 for "
        f"{published['p_value'].lt(0.05).sum()} of {counted(len(published), 'term')}. With a "
        f"random intercept per rater, that holds for {len(significant) or 'none'}"
        + (f": {named_effects(significant, labels)}" if len(significant) else "")
        + f". After a false-discovery correction it holds for "
        f"{crossed['q_value'].lt(0.05).sum() or 'none'}. A term that is not significant may "
        "still have an effect, which these raters are too few to detect."
    )
