"""The R² of the features and of the traits, when they are shuffled and on held-out data."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.explained.tables import TABLES
from harmspectrum.analyses.explained.units import Units, fit_units
from harmspectrum.analyses.regressions.predictors import predictors
from harmspectrum.stats.threads import one_thread
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.study import Study

FOLDS = 10
REPEATS = 2
# Each shuffle of the features runs the Lasso again, so they get no more than this.
MOST_SHUFFLES_WITH_LASSO = 99


@one_thread()
def check_r2(
    study: Study, fits: pd.DataFrame, coefficients: pd.DataFrame, *, shuffles: int, seed: int
) -> dict[str, pd.DataFrame]:
    """Return a row for each linear model of the features or the traits that converged."""
    data, rng, notes = predictors(study), np.random.default_rng(seed), Notes()
    linear = fits.query("converged and spec in ('published', 'crossed')")
    rows = []
    for model, terms, unit, other in [
        ("features", data.features, "item", "rater"),
        ("traits", data.traits, "rater", "item"),
    ]:
        r2 = linear[linear["model"] == model].set_index("spec")["r2_marginal"]
        if r2.empty:
            continue
        with notes.attempt(f"The chance and held-out R² of the {model}"):
            frame = data.frame.dropna(subset=terms)
            ratings, select = frame["rating"].to_numpy(), model == "features"
            codes, others = (pd.factorize(frame[name])[0] for name in (unit, other))
            x = frame.drop_duplicates(unit)[terms].to_numpy(float)
            fewest = FOLDS if select else max(FOLDS, (len(terms) + 3) * FOLDS // (FOLDS - 1) + 1)
            require(len(x) >= fewest, f"They need {fewest} {unit}s, and there are {len(x)}.")
            crossed = [spec == "crossed" for spec in r2.index]
            held_out = held_out_r2(ratings, codes, others, x, crossed, select, rng)
            n = min(shuffles, MOST_SHUFFLES_WITH_LASSO) if select else shuffles
            for spec, is_crossed, predicted in zip(r2.index, crossed, held_out, strict=True):
                drift = _drift(frame, coefficients, model, spec)
                units = Units.of(ratings - drift, codes, others)
                chance, p_value = chance_r2(units, x, drift.var(), is_crossed, select, rng, n)
                rows.append((model, spec, r2[spec], chance, p_value, n, predicted))
    table = pd.DataFrame(rows, columns=list(TABLES["explained"].columns))
    return {"explained": table, "explained_notes": notes.table()}


def chance_r2(
    units: Units,
    x: np.ndarray,
    unshuffled_variance: float,
    crossed: bool,
    select: bool,
    rng: np.random.Generator,
    shuffles: int,
) -> tuple[float, float]:
    """Return the mean marginal R² with the rows of `x` shuffled, and the real one's p-value."""

    def r2(rows: np.ndarray) -> float:
        fit = fit_units(units, rows, crossed=crossed, select=select)
        fixed = fit.fixed_variance + unshuffled_variance
        return fixed / (fixed + fit.random_variance)

    shuffled = np.array([r2(rng.permutation(x)) for _ in range(shuffles)])
    # The real order counts as a shuffle, and the margin makes a tie count however it was rounded.
    as_large = 1 + (shuffled >= r2(x) * (1 - 1e-9)).sum()
    return float(shuffled.mean()), float(as_large / (1 + shuffles))


def held_out_r2(
    ratings: np.ndarray,
    unit: np.ndarray,
    other: np.ndarray,
    x: np.ndarray,
    crossed: list[bool],
    select: bool,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return each spec's R² on the ratings of held-out units, against the training mean.

    The variances, the other factor's effects and the choice of terms come from the training folds.
    """
    errors, baseline = np.zeros(len(crossed)), 0.0
    for _ in range(REPEATS):
        folds = rng.permutation(len(x)) % FOLDS
        for fold in range(FOLDS):
            train = folds[unit] != fold
            units = Units.of(ratings[train], unit[train], other[train])
            baseline += ((ratings[~train] - ratings[train].mean()) ** 2).sum()
            for k, is_crossed in enumerate(crossed):
                fit = fit_units(units, x[folds != fold], crossed=is_crossed, select=select)
                predicted = fit.intercept + x @ fit.slopes
                errors[k] += ((ratings[~train] - predicted[unit[~train]]) ** 2).sum()
    return 1 - errors / baseline


def _drift(frame: pd.DataFrame, coefficients: pd.DataFrame, model: str, spec: str) -> np.ndarray:
    """Return the fitted effect of each rating's position, which no shuffle of the items moves."""
    own = coefficients[coefficients["model"].eq(model) & coefficients["spec"].eq(spec)]
    slope = own.loc[own["term"] == "position", "estimate"]
    return frame["position"].to_numpy() * slope.item() if len(slope) else np.zeros(len(frame))
