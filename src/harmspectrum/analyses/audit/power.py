"""How many raters and items would detect an effect, in a study as noisy as this one."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from harmspectrum.stats.power import Noise, power
from harmspectrum.tables.study import Study

SIZES = [10, 15, 25, 35, 50, 70, 100, 150, 200, 300, 400, 600, 800, 1200, 1600, 2400, 3200]
CANDIDATES = range(4, 100_001)


def power_analysis(
    study: Study,
    fits: pd.DataFrame,
    coefficients: pd.DataFrame,
    *,
    effects: Sequence[float],
    target: float,
) -> dict[str, pd.DataFrame]:
    """Return the power of many designs, and the fewest raters or items that reach `target`."""
    answers = study.answers()
    raters, items = answers["rater_id"].nunique(), answers["item_id"].nunique()
    # Where nearly everyone rated everything, so would they in a larger study. Otherwise each
    # rater's load stays as it is.
    load = len(answers) / max(raters, 1)
    load = np.inf if load > 0.9 * items else load
    grid = pd.MultiIndex.from_product(
        [sorted({*SIZES, size} - {1, 2}) for size in (raters, items)], names=["raters", "items"]
    ).to_frame(index=False)

    curves, needs = [], []
    for kind, noise in _noises(fits, coefficients).items() if min(raters, items) > 2 else ():
        for effect in sorted(set(effects)):
            at = partial(power, effect, noise, items_per_rater=load)
            curves.append(
                grid.assign(kind=kind, effect=effect, power=at(grid["raters"], grid["items"]))
            )
            needs.append(
                {
                    "kind": kind,
                    "effect": effect,
                    "raters": raters,
                    "items": items,
                    "power": float(at(raters, items)),
                    "items_per_rater": load if np.isfinite(load) else np.nan,
                    "target": target,
                    "raters_needed": _fewest(partial(at, items=items), target),
                    "items_needed": _fewest(partial(at, raters), target),
                }
            )
    return {
        "power": pd.concat(curves) if curves else pd.DataFrame(),
        "sample_sizes": pd.DataFrame(needs),
    }


def _noises(fits: pd.DataFrame, coefficients: pd.DataFrame) -> dict[str, Noise]:
    null = fits.query("model == 'null' and spec == 'crossed'")
    if null.empty:
        return {}
    rater, item, residual = null[["variance_rater", "variance_item", "variance_residual"]].iloc[0]
    noises = {
        "trait": Noise(rater, None, residual, item),
        "feature": Noise(None, item, residual, rater),
    }
    if len(slopes := coefficients.query("spec == 'slopes' and converged")):
        by_rater, by_item = slopes[["variance_rater_slope", "variance_item_slope"]].median()
        noises["trait_by_feature"] = Noise(by_rater, by_item, residual)
    return noises


def _fewest(power_at: Callable[[int], np.ndarray], target: float) -> int | None:
    """Return None when the other factor's size keeps the target out of reach."""
    at = bisect_left(CANDIDATES, target, key=lambda size: float(power_at(size)))
    return CANDIDATES[at] if at < len(CANDIDATES) else None
