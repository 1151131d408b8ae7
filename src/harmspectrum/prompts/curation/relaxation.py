"""A lower bound on the divergence of any valid set, from the convex relaxation (ours).

The relaxation may take any fraction of a prompt, and keeps the level counts and the limit for each
seed. A convex function lies above its tangents, so the lowest point of any tangent under those
rules is a bound. Frank and Wolfe's (1956) steps move the tangent to where its bound is highest.
"""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array

from harmspectrum.prompts.curation.constraints import Constraints
from harmspectrum.prompts.curation.divergence import Objective

_TOLERANCE = 2e-5
_MOST_TANGENTS = 60
_STEPS_PER_TANGENT = 30
_STEP_SIZES = np.geomspace(1e-3, 1, 31)[:, None]


def lower_bound(rules: Constraints, objective: Objective, rows: np.ndarray) -> float:
    """Return a divergence that no valid set goes below, starting from the valid set `rows`."""
    size = len(rows)
    corners, weights, bound = objective.totals(rows)[None], np.ones(1), 0.0
    for _ in range(_MOST_TANGENTS):
        totals = _product(corners.T, weights)
        slope = objective.tangent(totals) / size
        corner = objective.totals(_cheapest(rules, _product(objective.mass, slope)))
        bound = max(bound, (slope * corner).sum())
        if (slope * totals).sum() - bound < _TOLERANCE:
            break
        corners = np.vstack([corners, corner])
        weights = _reweighted(objective, corners, np.append(weights, 0))
    # Past the solver's tolerance, and down to the decimals that are shown, so that it still holds.
    return max(0.0, float(np.floor((bound - 1e-6) * 1e4) / 1e4))


def _reweighted(objective: Objective, corners: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Improve the mixture of corners, by moving weight from the worst in use to the best."""
    for _ in range(_STEPS_PER_TANGENT):
        totals = _product(corners.T, weights)
        cost = _product(corners, objective.tangent(totals))
        best, worst = cost.argmin(), np.where(weights > 0, cost, -np.inf).argmax()
        steps = weights[worst] * _STEP_SIZES
        tried = np.maximum(totals + steps * (corners[best] - corners[worst]), 0)
        step = steps[(objective.tangent(tried) * tried).sum(axis=1).argmin(), 0]
        weights[worst] -= step
        weights[best] += step
    return weights


def _cheapest(rules: Constraints, cost: np.ndarray) -> np.ndarray:
    """Return the rows of lowest total cost, given the level counts and each seed's limit."""
    # Each member bars one seed at most, so a level never has to look further down its ranking.
    depth = len(rules.slot_level) * rules.most_of_a_seed_at_a_level
    by_level = np.split(np.arange(len(cost)), rules.first_row[1:-1])
    rows = np.concatenate([at[_lowest(cost[at], depth)] for at in by_level])
    seed = np.unique(rules.likeness.seed[rows], return_inverse=True)[1]

    def sums(group: np.ndarray, groups: int) -> coo_array:
        return coo_array((np.ones(len(rows)), (group, np.arange(len(rows)))), (groups, len(rows)))

    # This is a flow from levels to seeds, so the simplex method ends at whole prompts.
    result = linprog(
        cost[rows] * len(rules.slot_level) ** 2,
        A_ub=sums(seed, seed.max() + 1),
        b_ub=np.full(seed.max() + 1, rules.max_per_seed),
        A_eq=sums(rules.level[rows], len(rules.counts)),
        b_eq=rules.counts,
        bounds=(0, 1),
        method="highs-ds",
    )
    if not result.success:
        raise RuntimeError(f"The search for a lower bound failed: {result.message}")
    return rows[result.x > 0.5]


def _lowest(cost: np.ndarray, n: int) -> np.ndarray:
    return cost <= (np.partition(cost, n)[n] if len(cost) > n else np.inf)


def _product(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    # einsum does not call BLAS, whose rounding can depend on the number of threads.
    return np.einsum("ij,j->i", matrix, vector)
