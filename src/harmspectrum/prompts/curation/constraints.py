"""The rules that a curated set obeys.

A set is an array with one pool row in each slot. Every slot belongs to a level, so the level
counts hold by construction.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harmspectrum.prompts.deduplicate import Likeness

EMPTY = -1


@dataclass(frozen=True)
class Constraints:
    level: np.ndarray  # of each pool row, as an index; ascending
    counts: np.ndarray  # prompts wanted at each level
    max_per_seed: int
    likeness: Likeness

    @cached_property
    def slot_level(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def first_row(self) -> np.ndarray:
        """Return where each level starts: level k runs from first_row[k] to first_row[k + 1]."""
        return np.searchsorted(self.level, np.arange(len(self.counts) + 1))

    @cached_property
    def most_of_a_seed_at_a_level(self) -> int:
        return int(np.bincount(self.likeness.seed * len(self.counts) + self.level).max())

    def admits(self, members: np.ndarray, row: int) -> bool:
        """Say whether `row` can join `members`, given a free slot at its level."""
        seed = self.likeness.seed
        if np.count_nonzero(seed[members] == seed[row]) >= self.max_per_seed:
            return False
        return not np.count_nonzero(self.likeness.clash(members, row))

    def hold_for(self, rows: np.ndarray) -> bool:
        """Say whether `rows` is a full set that breaks no rule."""
        return (
            EMPTY not in rows
            and np.array_equal(self.level[rows], self.slot_level)
            and all(self.admits(rows[:slot], row) for slot, row in enumerate(rows))
        )
