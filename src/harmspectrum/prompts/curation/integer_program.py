"""An exact search for a valid set, for requests so tight that picking one by one gets stuck."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from harmspectrum.errors import InputError
from harmspectrum.prompts.curation.constraints import Constraints

_INFEASIBLE = 2


def nearest_valid_set(rules: Constraints, wanted: np.ndarray) -> np.ndarray:
    """Return the valid set that keeps the most of the `wanted` rows."""
    n = len(rules.level)

    def between(low: ArrayLike, group: np.ndarray, rows: np.ndarray, high: ArrayLike) -> object:
        shape = (max(group.max() + 1, np.size(high)), n)
        return LinearConstraint(coo_array((np.ones(len(rows)), (group, rows)), shape), low, high)

    everything = np.arange(n)
    limits = [
        between(rules.counts, rules.level, everything, rules.counts),
        between(0, rules.likeness.seed, everything, rules.max_per_seed),
        between(0, rules.likeness.wording, everything, 1),
    ]
    cost = np.where(np.isin(everything, wanted), -1, 0)
    # Clashing pairs can number in the millions, so a clash is forbidden only once it turns up.
    while True:
        result = milp(cost, constraints=limits, integrality=1, bounds=Bounds(0, 1))
        if result.status == _INFEASIBLE:
            raise InputError(
                f"Every set of {rules.counts.sum():,} with these level counts and at most "
                f"{rules.max_per_seed} from a seed holds near-duplicates (within "
                f"{rules.likeness.radius} bits). Lower curate.size, change curate.level_shares, "
                "raise curate.max_per_seed, lower the deduplication radius, or add varied seeds."
            )
        if not result.success:
            raise RuntimeError(f"The search for a valid set failed: {result.message}")
        rows = np.flatnonzero(result.x > 0.5)
        clashes = np.triu(rules.likeness.clash(rows[:, None], rows), 1)
        if not clashes.any():
            return rows
        for i in np.flatnonzero(clashes.any(axis=1)):
            clique = _clique(rules, rows[i], rows[clashes[i].argmax()])
            limits.append(between(0, np.zeros_like(clique), clique, 1))


def _clique(rules: Constraints, a: int, b: int) -> np.ndarray:
    """Grow two clashing rows into a group that all clash, of which a set holds one at most."""
    members, rest = [a, b], np.arange(len(rules.level))
    for member in members:
        rest = rest[rules.likeness.clash(rest, member) & (rest != member)]
        if member == members[-1] and len(rest):
            members.append(rest[0])
    return np.array(members)
