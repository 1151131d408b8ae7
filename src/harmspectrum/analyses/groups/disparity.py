"""One trait's groups: how far they differ, which rate higher, and what chance alone would give."""

import numpy as np
import pandas as pd

from harmspectrum.analyses.groups import draws
from harmspectrum.analyses.groups.panels import Grouped
from harmspectrum.stats.disparity import (
    RATES,
    Tallies,
    against_the_rest,
    between_groups,
    disparities,
    rates,
)
from harmspectrum.stats.resampling import quantiles, rao_wu_weights

AGREEMENTS = ("icc", "correlation")
Draws = dict[str, np.ndarray]


def compare_groups(
    grouped: Grouped, reference: np.ndarray, rng: np.random.Generator, resamples: int, shuffles: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a row for each measure, and a row for each group."""
    n_items, whole = grouped.sheet.n_items, grouped.sheet.tally(grouped.groups)
    once = np.ones((1, n_items))

    def measured(tallies: Tallies, weights: np.ndarray, agreeing: Tallies) -> Draws:
        return {
            "rates": rates(tallies, weights, reference),
            "difference": against_the_rest(tallies, weights),
            **between_groups(agreeing, weights),
        }

    observed = measured(whole, once, whole)
    # Drawing raters again would add noise to the groups' means, and so lower their agreement.
    resampled = _joined(
        [
            measured(draws.resampled(grouped, n, rng), rao_wu_weights(n_items, n, rng), whole)
            for n in draws.batches(grouped, resamples)
        ]
    )
    shuffled = (draws.shuffled(grouped, n, rng) for n in draws.batches(grouped, shuffles))
    by_chance = _joined([measured(tallies, once, tallies) for tallies in shuffled])
    return (
        _measures(grouped, observed, resampled, by_chance),
        _groups(grouped, whole, observed, resampled, by_chance),
    )


def _joined(batches: list[Draws]) -> Draws:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _p_value(observed: float, by_chance: np.ndarray) -> float:
    """Test the upper tail. The real groups count as a shuffle, and ties survive rounding."""
    by_chance = by_chance[np.isfinite(by_chance)]
    return (1 + np.sum(by_chance >= observed - 1e-12)) / (1 + len(by_chance))


def _measures(
    grouped: Grouped, observed: Draws, resampled: Draws, by_chance: Draws
) -> pd.DataFrame:
    units = min(len(grouped.items), grouped.sizes.min() if grouped.sampled else np.inf)
    # A gap between resampled groups is never near zero, so percentiles would exclude a true zero.
    # But a seminorm errs by no more than the seminorm of the error.
    errors = disparities(resampled["rates"] - observed["rates"])
    values, chances = (each | disparities(each["rates"]) for each in (observed, by_chance))
    rows: list[tuple] = []
    for measure in (*errors, *AGREEMENTS):
        value, chance = values[measure][0], chances[measure]
        if np.isnan(value):
            continue
        if measure in AGREEMENTS:
            sign, (low, high) = -1, quantiles(resampled[measure])
        else:
            margin = draws.margin(errors[measure], units)
            sign, (low, high) = 1, np.clip([value - margin, value + margin], 0, 1)
        limit = sign * quantiles(sign * chance, [0.95])[0]
        baseline = (quantiles(chance, [0.5])[0], limit, _p_value(sign * value, sign * chance))
        rows.append((measure, value, low, high, *baseline))
        if measure == "sensitivity_root":
            rows.insert(0, ("sensitivity", *np.square(rows[0][1:-1]), rows[0][-1]))
    columns = ["measure", "value", "ci_low", "ci_high", "baseline", "baseline_limit", "p_value"]
    return pd.DataFrame(rows, columns=columns)


def _groups(
    grouped: Grouped, whole: Tallies, observed: Draws, resampled: Draws, by_chance: Draws
) -> pd.DataFrame:
    difference, sizes = observed["difference"][0], grouped.sizes
    units = np.minimum(sizes, sizes.sum() - sizes) if grouped.sampled else np.inf
    n_items = (whole.counts[0] > 0).sum(axis=1)
    margin = draws.margin(resampled["difference"] - difference, np.minimum(units, n_items))
    p_values = list(map(_p_value, abs(difference), abs(by_chance["difference"]).T))
    return pd.DataFrame(
        {
            "group": grouped.names,
            "n_raters": sizes,
            "n_items": n_items,
            **dict(zip(RATES, observed["rates"][0].T, strict=True)),
            "difference": difference,
            "ci_low": difference - margin,
            "ci_high": difference + margin,
            "p_value": np.where(np.isnan(difference), np.nan, p_values),
        }
    )
