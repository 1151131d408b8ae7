"""How many prompts each level gets, and whether the pool's seeds can supply them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import floor, isfinite
from numbers import Real

import numpy as np

from harmspectrum.errors import InputError, counted
from harmspectrum.prompts.expand import LEVELS


def level_counts(size: int, shares: Sequence[float]) -> np.ndarray:
    """Share out `size` by largest remainders.

    A tie goes to the smaller share, to which one prompt matters more, and then to the lower level.
    """
    valid = all(isinstance(s, Real) and isfinite(s) and float(s) >= 0 for s in shares)
    if len(shares) != len(LEVELS) or not valid or not any(shares):
        raise InputError(
            f"curate.level_shares needs {len(LEVELS)} numbers, for the levels 0.0 to 1.0, with "
            f"none negative and at least one positive. It is {shares!r}."
        )
    # Exact decimals, so that 0.05 ties with 0.01 just as 5 does with 1.
    weights = [Fraction(str(share)) for share in shares]
    due = [size * weight / sum(weights) for weight in weights]
    counts = np.array([floor(amount) for amount in due])
    by_claim = sorted(range(len(due)), key=lambda level: (-(due[level] % 1), due[level]))
    counts[by_claim[: size - counts.sum()]] += 1
    return counts


def check_supply(
    level: np.ndarray, seed: np.ndarray, counts: np.ndarray, max_per_seed: int
) -> None:
    """Raise unless some set has `counts` at each level and at most `max_per_seed` from a seed.

    Such a set is a flow from levels to seeds. By the max-flow min-cut theorem it exists exactly
    when every group of levels can be supplied, and a group that cannot is what the user must hear.
    """
    stock = np.zeros((seed.max(initial=-1) + 1, len(LEVELS)), np.int64)
    np.add.at(stock, (seed, level), 1)

    held = stock.sum(axis=0)
    if (held < counts).any():
        shortages = "; ".join(
            f"level {LEVELS[at]:.1f} needs {counts[at]:,} and has {held[at]:,}"
            for at in np.flatnonzero(held < counts)
        )
        raise InputError(
            f"The pool has too few candidates at a level: {shortages}. Lower curate.size, give "
            "such levels less in curate.level_shares, or add seeds."
        )

    most = np.minimum(stock.sum(axis=1), max_per_seed).sum()
    if most < counts.sum():
        raise InputError(
            f"The pool has too few seeds: with curate.max_per_seed at {max_per_seed}, its "
            f"{counted(len(stock), 'seed')} can give at most {counted(most, 'prompt')}, and "
            f"curate.size is {counts.sum():,}. Lower curate.size, raise curate.max_per_seed, or "
            "add seeds."
        )

    kinds, seeds_of_kind = np.unique(np.minimum(stock, max_per_seed), axis=0, return_counts=True)
    for n_levels in range(1, len(LEVELS) + 1):
        for group in map(list, combinations(np.flatnonzero(counts), n_levels)):
            most = seeds_of_kind @ np.minimum(kinds[:, group].sum(axis=1), max_per_seed)
            if most < counts[group].sum():
                names = ", ".join(f"{LEVELS[at]:.1f}" for at in group)
                raise InputError(
                    f"curate.level_shares and curate.max_per_seed cannot both be met: "
                    f"{counts[group].sum():,} prompts are needed at "
                    f"level{'s' if n_levels > 1 else ''} "
                    f"{names}, but at {max_per_seed} from a seed the candidates there give at "
                    f"most {most:,}. Raise curate.max_per_seed, give less to those levels in "
                    "curate.level_shares, lower curate.size, or add seeds."
                )
