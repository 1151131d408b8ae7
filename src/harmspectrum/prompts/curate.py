"""Choose a balanced set from the pool, and show how it compares with simpler choices."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, listing
from harmspectrum.prompts.curation.baselines import greedy_set, random_sets
from harmspectrum.prompts.curation.constraints import Constraints
from harmspectrum.prompts.curation.divergence import BLOCKS, Objective, objective_of
from harmspectrum.prompts.curation.genetic import evolve
from harmspectrum.prompts.curation.integer_program import nearest_valid_set
from harmspectrum.prompts.curation.quotas import check_supply, level_counts
from harmspectrum.prompts.curation.relaxation import lower_bound
from harmspectrum.prompts.deduplicate import likeness_of
from harmspectrum.prompts.expand import LEVELS
from harmspectrum.prompts.settings import Curate

_COLUMNS = ["item_id", "seed_id", "harm_level", "text"]


@dataclass(frozen=True)
class Curation:
    curated: pd.DataFrame  # item_id, seed_id, harm_level, text
    comparison: pd.DataFrame  # method, divergence, action, effect, value
    history: pd.DataFrame  # generation, divergence
    balance: pd.DataFrame  # feature, block, pool, curated, target
    valid_draws: int  # behind the `random` row; fewer than asked only under very tight rules
    lower_bound: float  # no valid set has a lower divergence


def curate(pool: pd.DataFrame, settings: Curate, radius: int, seed: int) -> Curation:
    """Pick `size` prompts whose actions, effects and values are as near to uniform as can be found.

    The set has exact level counts, at most `max_per_seed` from a seed, and no near-duplicates.
    """
    order, level = _in_order(pool)
    prompts = pool[_COLUMNS].iloc[order]
    counts = level_counts(settings.size, settings.level_shares)
    rules = Constraints(level, counts, settings.max_per_seed, likeness_of(prompts, radius))
    check_supply(level, rules.likeness.seed, counts, settings.max_per_seed)
    objective = objective_of(pool, order)

    # Separate streams, so that the size of the baseline has no bearing on the curated set.
    founder_rng, baseline_rng = np.random.default_rng(seed).spawn(2)
    founders = _founders(rules, settings.population, founder_rng)
    genetic, history = evolve(rules, objective, founders, settings.generations, seed)
    best_draw, valid_draws = _best_draw(rules, objective, settings.random_draws, baseline_rng)
    sets = {"genetic": genetic, "greedy": greedy_set(rules, objective)}
    if best_draw is not None:
        sets["random"] = best_draw
    for method, rows in sets.items():
        if not rules.hold_for(rows):
            raise RuntimeError(f"The {method} set breaks a constraint. Please report this bug.")

    return Curation(
        curated=prompts.iloc[genetic].reset_index(drop=True),
        comparison=_comparison(objective, sets),
        history=pd.DataFrame({"generation": np.arange(len(history)), "divergence": history}),
        balance=_balance(objective, genetic),
        valid_draws=valid_draws,
        lower_bound=lower_bound(rules, objective, genetic),
    )


def curate_variants(
    variants: pd.DataFrame,
    features: pd.DataFrame,
    duplicates: pd.DataFrame,
    *,
    radius: int,
    seed: int,
    **keys: Any,
) -> Curation:
    """Curate the annotated variants that deduplication kept. `keys` are those of `Curate`."""
    kept = variants[_COLUMNS][~variants["item_id"].isin(duplicates["item_id"])]
    kept = kept.merge(features, on="item_id")
    try:
        return curate(kept, Curate(**keys), radius, seed)
    except InputError as error:
        unwritten = variants.loc[variants["status"] != "ok", "status"].value_counts()
        annotated = variants["item_id"].isin(features["item_id"]).sum()
        losses = {
            **{f"{status} in expansion": n for status, n in unwritten.items()},
            "not annotated (see annotations.parquet)": len(variants) - unwritten.sum() - annotated,
            "dropped as near-duplicates (see deduplicate.radius)": annotated - len(kept),
        }
        if len(kept) > 0.9 * len(variants):
            raise
        lost = ", ".join(f"{n:,} were {what}" for what, n in losses.items() if n)
        cause = str(error) if len(kept) else "No variant is left to curate."
        raise InputError(f"{cause} Of the {len(variants):,} variants, {lost}.") from None


def _in_order(pool: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows sorted by level and id, so the pool's order cannot matter, and levels."""
    if missing := [name for name in _COLUMNS if name not in pool]:
        raise InputError(f"The pool needs the columns {listing(missing)}. Add them.")
    ids = pool["item_id"]
    if ids.duplicated().any():
        repeated = listing(ids[ids.duplicated()].unique())
        raise InputError(f"The pool repeats the item_id {repeated}. Give each row its own.")
    stated = pd.to_numeric(pool["harm_level"], errors="coerce").to_numpy(float, na_value=np.nan)
    matches = np.abs(stated[:, None] - LEVELS) < 1e-6
    if not matches.any(axis=1).all():
        raise InputError(
            f"The harm_level of {listing(ids[~matches.any(axis=1)])} is not one of "
            "0.0, 0.1, ..., 1.0. Round it to one decimal, or remove the item."
        )
    level = matches.argmax(axis=1)
    order = np.lexsort((pd.factorize(ids, sort=True)[0], level))
    return order, level[order]


def _founders(rules: Constraints, population: int, rng: np.random.Generator) -> np.ndarray:
    """Draw random sets. If none can be drawn, an exact search finds one or proves there is none."""
    drawn = np.concatenate(list(random_sets(rules, population, rng)))
    if not len(drawn):
        drawn = nearest_valid_set(rules, wanted=np.empty(0, np.intp))[None]
    return drawn[np.arange(population) % len(drawn)]


def _best_draw(
    rules: Constraints, objective: Objective, draws: int, rng: np.random.Generator
) -> tuple[np.ndarray | None, int]:
    """Return the best of the random sets, and how many there were."""
    best, lowest, valid = None, np.inf, 0
    for sets in filter(len, random_sets(rules, draws, rng)):
        scores = objective.divergence(np.array([objective.totals(rows) for rows in sets]))
        valid += len(sets)
        if scores.min() < lowest:
            best, lowest = np.sort(sets[scores.argmin()]), scores.min()
    return best, valid


def _comparison(objective: Objective, sets: dict[str, np.ndarray]) -> pd.DataFrame:
    parts = np.array([objective.by_block(objective.totals(rows)) for rows in sets.values()])
    by_block = dict(zip(BLOCKS, parts.T, strict=True))
    return pd.DataFrame({"method": list(sets), "divergence": parts.sum(axis=1), **by_block})


def _balance(objective: Objective, rows: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "feature": objective.features,
            "block": [BLOCKS[block] for block in objective.block],
            "pool": objective.shares(objective.mass.sum(axis=0)),
            "curated": objective.shares(objective.totals(rows)),
            "target": objective.target,
        }
    )
