"""The most contested items, before and after allowing for the ends of the scale."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.agreement.words import CONTESTED_NOTE
from harmspectrum.stats.agreement import spearman_brown
from harmspectrum.stats.correlation import spearman
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.scale import Scale

CONTESTED = 15
# Below this reliability, more than half of what orders the items is chance.
RELIABLE = 0.5
_SPLITS = 10
_FEWEST_TO_SPLIT = 10


def contested_tables(
    summary: pd.DataFrame,
    answers: pd.DataFrame,
    scale: Scale,
    rng: np.random.Generator,
    notes: Notes,
) -> dict[str, pd.DataFrame]:
    """Return the summary with its `excess_disagreement`, and the top items by each measure."""
    summary = summary.assign(excess_disagreement=excess_disagreement(summary))
    if scale.kind == "binary":
        # Two values leave no freedom: the mean fixes the variance.
        summary["excess_disagreement"] = np.nan
    # A variance from few ratings is extreme by chance, so an item needs half the median number.
    eligible = summary[summary["n_ratings"] >= max(2, summary["n_ratings"].median() / 2)]
    by_variance, by_excess = _top(eligible, "variance"), _top(eligible, "excess_disagreement")
    if len(eligible) > CONTESTED:
        listed = answers[answers["item"].isin(eligible["item_id"])]
        _warn_of_chance(listed, "excess_disagreement" if len(by_excess) else "variance", rng, notes)
    return {"item_summary": summary, "contested": by_variance, "excess_contested": by_excess}


def excess_disagreement(summary: pd.DataFrame) -> pd.Series:
    """Return each item's variance as a share of the most that its mean allows, less all items'.

    Ratings from 0 to 1 have a variance of at most mean times (1 - mean). Adding the variance of the
    mean makes that product unbiased, so that items with few ratings do not seem more divided.
    """
    variance = summary["variance"]
    most = summary["mean"] * (1 - summary["mean"]) + variance / summary["n_ratings"]
    most = most.where(most > 1e-12)
    # Equal shares must tie, whatever order their ratings were summed in.
    return (variance / most).round(12) - variance[most.notna()].mean() / most.mean()


def _top(summary: pd.DataFrame, measure: str) -> pd.DataFrame:
    order = [measure, "variance", "item_id"]
    ranked = summary.dropna(subset=measure).sort_values(order, ascending=[False, False, True])
    top = ranked.head(CONTESTED)
    return top.assign(rank=range(1, len(top) + 1))


def split_half_reliability(answers: pd.DataFrame, measure: str, rng: np.random.Generator) -> float:
    """Return how far a measure would order the items alike in a second study of the same size.

    It is NaN unless most items have the four ratings that two variances need.
    """
    item, rater = (pd.factorize(answers[unit])[0] for unit in ("item", "rater"))
    counts, ratings = np.bincount(item), answers["rating"].to_numpy()
    if np.mean(counts >= 4) < 0.5:
        return np.nan
    in_order = np.sort(item)
    place = np.arange(len(item)) - (counts.cumsum() - counts)[in_order]
    first = place < counts[in_order] // 2
    correlations = []
    for _ in range(_SPLITS):
        # One order of the raters serves every item, so that the halves are two panels.
        order = np.argsort(item + rng.random(rater.max() + 1)[rater])
        halves = [_measured(item[k], ratings[k], measure) for k in (order[first], order[~first])]
        both = pd.concat(halves, axis=1).dropna().to_numpy().T
        correlations.append(spearman(*both) if both.shape[1] >= _FEWEST_TO_SPLIT else np.nan)
    return float(spearman_brown(max(np.nan_to_num(correlations).mean(), 0), 2))


def _measured(item: np.ndarray, ratings: np.ndarray, measure: str) -> pd.Series:
    summary = pd.Series(ratings).groupby(item).agg(n_ratings="size", mean="mean", variance="var")
    return summary["variance"].round(12) if measure == "variance" else excess_disagreement(summary)


def _warn_of_chance(
    answers: pd.DataFrame, measure: str, rng: np.random.Generator, notes: Notes
) -> None:
    reliability = split_half_reliability(answers, measure, rng)
    warning = (
        f"With a median of {answers['item'].value_counts().median():g} ratings of a prompt, which "
        "prompts are the most contested is largely chance"
    )
    if np.isnan(reliability):
        notes.add(CONTESTED_NOTE, f"{warning}.")
    elif reliability < RELIABLE:
        measured = f"their order has a split-half reliability of {reliability:.2f}"
        notes.add(CONTESTED_NOTE, f"{warning}: {measured}.")
