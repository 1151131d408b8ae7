"""A (mu + lambda) genetic algorithm in DEAP, whose operators keep the constraints."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from deap import algorithms, base, tools

from harmspectrum.progress import progress
from harmspectrum.prompts.curation.constraints import EMPTY, Constraints
from harmspectrum.prompts.curation.divergence import Objective

CHILDREN = 2  # in each generation
CROSSOVER = 0.1  # the share of children that have two parents; the rest are mutants

_MOST_REPLACED = 3
_EXPLORATION = 0.2  # the share of slots that are filled from a random sample
_SAMPLE_SIZES = (4, 16, 64)
_SHELF = 2048  # candidates weighed for a slot, so that a generation's cost is bounded


class Divergence(base.Fitness):
    weights = (-1.0,)


@dataclass(frozen=True, eq=False)
class Individual:
    rows: np.ndarray
    fitness: Divergence = field(default_factory=Divergence)


@dataclass(frozen=True)
class Operators:
    """Mutation and crossover. Each gives a valid child, or the parent if it finds no other."""

    rules: Constraints
    objective: Objective

    def mutate(self, parent: Individual) -> tuple[Individual]:
        """Replace a few random members. More than one lets two full seeds trade levels."""
        size = len(parent.rows)
        slots = random.sample(range(size), random.randint(1, min(_MOST_REPLACED, size)))
        rows = parent.rows.copy()
        rows[slots] = EMPTY
        return (self._refilled(rows, slots, parent, barred=parent.rows[slots[0]]),)

    def mate(self, mother: Individual, father: Individual) -> tuple[Individual, Individual]:
        """Give the mother the father's prompts at one level, as far as the rules allow."""
        levels = self.rules.slot_level
        at_level = levels == levels[random.randrange(len(levels))]
        hers, his = (set(parent.rows[at_level].tolist()) for parent in (mother, father))
        slots = [slot for slot in np.flatnonzero(at_level).tolist() if mother.rows[slot] not in his]
        rows = mother.rows.copy()
        rows[slots] = EMPTY
        for row in sorted(his - hers):
            if self.rules.admits(rows[rows != EMPTY], row):
                rows[slots.pop()] = row
        # DEAP expects two children, and uses only the first.
        return self._refilled(rows, slots, mother), father

    def _refilled(
        self, rows: np.ndarray, slots: list[int], parent: Individual, barred: int = EMPTY
    ) -> Individual:
        for slot in slots:
            members = rows[rows != EMPTY]
            for row in self._ranked(self.rules.slot_level[slot], members):
                if row != barred and self.rules.admits(members, row):
                    rows[slot] = row
                    break
            else:
                return parent
        return Individual(rows)

    def _ranked(self, level: int, members: np.ndarray) -> Iterator[int]:
        """Yield candidates of a level, beginning with the one that best completes `members`."""
        first, stop = self.rules.first_row[level : level + 2].tolist()
        totals = self.objective.totals(members)
        if random.random() < _EXPLORATION:
            # The parabolas would offer the same few rows again and again.
            sample = min(stop - first, random.choice(_SAMPLE_SIZES))
            rows = np.array(random.sample(range(first, stop), sample))
            cost = self.objective.divergence(totals + self.objective.mass[rows])
        else:
            first += random.randrange(0, stop - first, _SHELF)
            stop = min(stop, first + _SHELF)
            rows = np.arange(first, stop)
            weights = self.objective.parabolas(totals).astype(np.float32)
            # einsum does not call BLAS, whose rounding can depend on the number of threads.
            cost = np.einsum("ij,j->i", self._powers[first:stop], weights)
        seed = self.rules.likeness.seed
        used = np.bincount(seed[members], minlength=self._n_seeds)
        cost[used[seed[rows]] >= self.rules.max_per_seed] = np.inf
        while cost[best := cost.argmin()] < np.inf:
            yield rows[best]
            cost[best] = np.inf

    @cached_property
    def _powers(self) -> np.ndarray:
        mass = self.objective.mass
        powers = np.concatenate([mass, mass], axis=1, dtype=np.float32)
        powers[:, mass.shape[1] :] **= 2
        return powers

    @cached_property
    def _n_seeds(self) -> int:
        return int(self.rules.likeness.seed.max()) + 1


def evolve(
    rules: Constraints, objective: Objective, founders: np.ndarray, generations: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best set, and the lowest divergence at the start and after each generation."""
    operators = Operators(rules, objective)
    toolbox = base.Toolbox()
    toolbox.register("clone", lambda parent: Individual(parent.rows))
    toolbox.register("mate", operators.mate)
    toolbox.register("mutate", operators.mutate)

    def fittest(individuals: list[Individual]) -> list[Individual]:
        for individual in individuals:
            if not individual.fitness.valid:
                # In a fixed order, so that rounding gives one set one score.
                totals = objective.totals(np.sort(individual.rows))
                individual.fitness.values = (float(objective.divergence(totals)),)
        # Copies of the leader would crowd out the variety that crossover needs.
        distinct = {individual.fitness.wvalues: individual for individual in individuals}
        return tools.selBest(list(distinct.values()), len(founders))

    population = fittest([Individual(rows) for rows in founders])
    history = [population[0].fitness.values[0]]
    with _seeded(seed):
        for _ in progress(range(generations), "Evolving"):
            parents = tools.selTournament(population, 2, tournsize=2)
            children = algorithms.varOr(parents, toolbox, CHILDREN, CROSSOVER, 1 - CROSSOVER)
            population = fittest(population + children)
            history.append(population[0].fitness.values[0])
    return np.sort(population[0].rows), np.array(history)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global generator, which DEAP draws from, and then restore the caller's state."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
