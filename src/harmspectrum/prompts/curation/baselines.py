"""The simple ways to pick a set, which the genetic algorithm has to beat."""

from collections.abc import Iterator

import numpy as np

from harmspectrum.progress import progress
from harmspectrum.prompts.curation.constraints import EMPTY, Constraints
from harmspectrum.prompts.curation.divergence import Objective
from harmspectrum.prompts.curation.integer_program import nearest_valid_set
from harmspectrum.prompts.hamming import distance

_SLOTS_AT_ONCE = 1 << 17
_ROWS_AT_ONCE = 256
_TRIES_PER_SLOT = 30
_ROUNDING = 1e-9


def random_sets(rules: Constraints, draws: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Yield independent random sets that obey the rules, in batches with one set to a row.

    When the rules leave almost no freedom a draw can run out of tries, and is then left out.
    """
    step = max(1, _SLOTS_AT_ONCE // len(rules.slot_level))
    for start in progress(range(0, draws, step), "Drawing at random"):
        yield _draw(rules, min(step, draws - start), rng)


def _draw(rules: Constraints, draws: int, rng: np.random.Generator) -> np.ndarray:
    """Fill the slots with random rows of their levels, in all the draws at once.

    A newcomer evicts a member that stands in its way, so a tight request meets no dead end.
    """
    size, likeness = len(rules.slot_level), rules.likeness
    sets = np.full((draws, size), EMPTY)
    # Copies of the members' seeds and fingerprints, which are too slow to look up at every step.
    seeds = np.full((draws, size), EMPTY, np.int32)
    prints = np.zeros((draws, size), np.uint64)
    finished = [sets[:0]]
    for _ in range(_TRIES_PER_SLOT * size + 1000):
        vacant = seeds == EMPTY
        slot = vacant.argmax(axis=1)
        if not (going := vacant[np.arange(len(sets)), slot]).all():
            finished.append(sets[~going])
            sets, seeds, prints, slot = sets[going], seeds[going], prints[going], slot[going]
            if not len(sets):
                break
        level = rules.slot_level[slot]
        row = rng.integers(rules.first_row[level], rules.first_row[level + 1])
        seed, fingerprint = likeness.seed[row].astype(np.int32), likeness.fingerprint[row]

        draw, member = _where(distance(prints, fingerprint[:, None]) <= likeness.radius)
        clash = likeness.clash(sets[draw, member], row[draw])
        seeds[draw[clash], member[clash]] = EMPTY

        draw, member = _where(seeds == seed[:, None])
        siblings = np.bincount(draw, minlength=len(sets))
        full = np.flatnonzero(siblings >= rules.max_per_seed)
        seeds[full, member[np.searchsorted(draw, full) + rng.integers(siblings[full])]] = EMPTY

        place = np.arange(len(sets)), slot
        sets[place], seeds[place], prints[place] = row, seed, fingerprint
    return np.concatenate(finished)


def _where(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Do what `np.nonzero` does, several times faster on a matrix with few flags set."""
    return np.divmod(np.flatnonzero(flags), flags.shape[1])


def greedy_set(rules: Constraints, objective: Objective) -> np.ndarray:
    """Add the admissible prompt, of any level, that leaves the lowest divergence; and repeat."""
    seed, everything = rules.likeness.seed, np.arange(len(rules.level))
    chosen = np.empty(0, np.intp)
    admissible = rules.counts[rules.level] > 0
    for _ in progress(range(len(rules.slot_level)), "Picking greedily"):
        rows = np.flatnonzero(admissible)
        if not len(rows):
            return nearest_valid_set(rules, chosen)
        best = _best_addition(objective, chosen, rows)
        chosen = np.append(chosen, best)

        admissible &= ~rules.likeness.clash(everything, best)
        if np.sum(seed[chosen] == seed[best]) == rules.max_per_seed:
            admissible &= seed != seed[best]
        if np.sum(rules.level[chosen] == rules.level[best]) == rules.counts[rules.level[best]]:
            admissible &= rules.level != rules.level[best]
    return np.sort(chosen)


def _best_addition(objective: Objective, chosen: np.ndarray, rows: np.ndarray) -> int:
    """Return the first of `rows` to leave the lowest divergence. A tangent rules most out."""
    totals = objective.totals(chosen)
    slope = objective.tangent(totals) / (len(chosen) + 1)
    at_least = np.einsum("ij,j->i", objective.mass, slope)[rows] + (slope * totals).sum()
    to_beat = objective.divergence(totals + objective.mass[rows[at_least.argmin()]])
    rows = rows[at_least <= to_beat + _ROUNDING]
    parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    after = np.concatenate([objective.divergence(totals + objective.mass[p]) for p in parts])
    return rows[after.argmin()]
