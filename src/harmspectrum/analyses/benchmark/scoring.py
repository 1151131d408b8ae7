"""Mean absolute error of predicted ratings: for each rater, then over raters, then over splits."""

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, listing
from harmspectrum.stats.ratios import ratio
from harmspectrum.stats.resampling import multinomial_counts, quantiles
from harmspectrum.stats.threads import one_thread

METHOD = ["method", "alignment", "information"]
CELL = ["split", "rater_id", "item_id"]
PREDICTION_COLUMNS = [*METHOD, *CELL, "prediction", "status"]
STATUSES = ("ok", "refused", "unparsed", "truncated", "failed")
_MEASURES = {
    **dict.fromkeys(["mae", "ci_low", "ci_high", "refusal_rate", "completion_rate"], float),
    **dict.fromkeys(["mae_best", "mae_worst", "split_sd"], float),
    **dict.fromkeys(["n_splits", "n_raters"], int),
}


def score(
    predictions: pd.DataFrame,
    answers: pd.DataFrame,
    splits: pd.DataFrame,
    *,
    resamples: int,
    seed: int,
) -> pd.DataFrame:
    """Return a row for each method, alignment and information, in order of first appearance.

    A method owes a prediction for every test rating in the splits, and by the raters, that it has
    any row for. Those it left unanswered stay out of `mae` and lower `completion_rate`; `mae_best`
    and `mae_worst` count them with the least and the greatest possible error. Predictions of
    alignment items, and of pairs that have no rating, are ignored.
    """
    _check(predictions, splits)
    tests = splits.loc[splits["role"] == "test", ["split", "item_id"]]
    owed = tests.merge(answers[["rater_id", "item_id", "rating"]]).sort_values(CELL)
    rows = []
    for method, own in predictions.groupby(METHOD, sort=False, observed=True):
        within = owed["split"].isin(own["split"].unique())
        within &= owed["rater_id"].isin(own["rater_id"].unique())
        cells = owed[within].merge(own[[*CELL, "prediction", "status"]], how="left", on=CELL)
        # A fresh stream, so that no interval depends on which other methods were scored.
        measures = _measures(cells, np.random.default_rng(seed), resamples)
        rows.append(dict(zip(METHOD, method, strict=True)) | measures)
    kinds = dict.fromkeys(METHOD, "str") | _MEASURES
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


def _check(predictions: pd.DataFrame, splits: pd.DataFrame) -> None:
    """Refuse predictions that would otherwise give a wrong number with no warning."""
    unusable = predictions["status"].eq("ok") & ~predictions["prediction"].astype(float).between(
        0, 1
    )
    faults = {
        "lacks its method, alignment, information, split, rater or item": (
            predictions[METHOD + CELL].isna().any(axis=1)
        ),
        "is given twice": predictions.duplicated(METHOD + CELL),
        "names a split that was not made": ~predictions["split"].isin(splits["split"].unique()),
        f"has a status other than {listing(STATUSES)}": ~predictions["status"].isin(STATUSES),
        "has the status 'ok' but no number from 0 to 1": unusable,
    }
    for fault, rows in faults.items():
        if rows.any():
            first = predictions[rows].iloc[0]
            raise InputError(
                f"The prediction of {first['method']!r} for rater {first['rater_id']!r} and item "
                f"{first['item_id']!r} in split {first['split']} {fault}. Mend or remove every "
                f"such row ({rows.sum():,} in all)."
            )


def _measures(cells: pd.DataFrame, rng: np.random.Generator, resamples: int) -> dict[str, float]:
    rating, answered = cells["rating"], cells["status"].isin(["ok"])
    error = (cells["prediction"].astype(float) - rating).abs().where(answered)

    def by_split(errors: pd.Series) -> pd.Series:
        return errors.groupby([cells["split"], cells["rater_id"]]).mean().groupby("split").mean()

    maes = by_split(error)
    low, high = _interval(cells.assign(error=error)[answered], rng, resamples)
    return {
        "mae": maes.mean(),
        "ci_low": low,
        "ci_high": high,
        "refusal_rate": cells["status"].isin(["refused"]).mean(),
        "completion_rate": answered.mean(),
        "mae_best": by_split(error.fillna(0)).mean(),
        "mae_worst": by_split(error.fillna(np.maximum(rating, 1 - rating))).mean(),
        "split_sd": maes.std(),
        "n_splits": cells["split"].nunique(),
        "n_raters": cells["rater_id"].nunique(),
    }


def _interval(cells: pd.DataFrame, rng: np.random.Generator, resamples: int) -> tuple[float, float]:
    """Return the 95% percentile interval from resampling raters and items.

    The splits share their items, so one resample weights all of them alike: more splits cannot
    pass for more data. The predictions are held fixed.
    """
    if len(cells) < 2 or resamples < 1:
        return np.nan, np.nan
    rater, item = (pd.factorize(cells[key], sort=True)[0] for key in ("rater_id", "item_id"))
    rater_draws, item_draws = (
        multinomial_counts(codes.max() + 1, resamples, rng).T.astype(float, order="C")
        for codes in (rater, item)
    )
    errors = cells["error"].to_numpy()
    total, counted = np.zeros((2, resamples))
    with one_thread():
        for rows in cells.groupby("split").indices.values():
            tested, column = np.unique(item[rows], return_inverse=True)
            error, rated = np.zeros((2, len(rater_draws), len(tested)))
            error[rater[rows], column], rated[rater[rows], column] = errors[rows], 1
            count = rated @ item_draws[tested]
            rater_mae = error @ item_draws[tested] / np.maximum(count, 1)
            weight = rater_draws * (count > 0)
            total += (weight * rater_mae).sum(axis=0) / np.maximum(weight.sum(axis=0), 1)
            counted += weight.any(axis=0)
    low, high = quantiles(ratio(total, counted))
    return float(low), float(high)
