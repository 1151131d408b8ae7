"""How often the Lasso keeps each term when the raters and items change."""

from functools import partial

import numpy as np
import pandas as pd

from harmspectrum.analyses.regressions.fits import fit_models
from harmspectrum.analyses.regressions.predictors import Predictors, predictors
from harmspectrum.parallel import repeat
from harmspectrum.progress import silence
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study

# Drawn without replacement: a rater drawn twice would agree with themselves, which the Lasso would
# take for signal. 80% of each leaves 64% of the ratings, about what a bootstrap sample holds.
SHARE = 0.8
# Both specs give the trait-by-feature model the same intercepts, so its long path is run once.
MODELS = {
    "published": ("features", "trait_pairs"),
    "crossed": ("features", "trait_pairs", "trait_by_feature"),
}


def selection_stability(study: Study, *, resamples: int, seed: int, workers: int) -> pd.DataFrame:
    """Give every candidate the share of the resamples in which each spec's Lasso kept it."""
    runs = repeat(partial(_selections, predictors(study)), resamples, seed, workers, "Resampling")
    table = pd.DataFrame(
        [row for run in runs for row in run], columns=["model", "spec", "term", "kept"]
    )
    by_term = table.groupby(["model", "spec", "term"], sort=False, as_index=False)["kept"]
    return by_term.agg(kept_share="mean", resamples="size")


def _selections(data: Predictors, rng: np.random.Generator) -> list[tuple[str, str, str, bool]]:
    sample = data.subsample(rng, SHARE)
    with silence():
        return [
            (each.model, spec, term, term in each.selected)
            for spec, models in MODELS.items()
            for each in fit_models(sample, spec, Notes(), models)
            for term in each.terms.candidates
        ]
