"""Which prompts a person gets, and the order of their prompts, repeats and checks."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

# Far from the ends and the middle, where a careless click is likely to land.
CHECK_VALUES = [*range(12, 39), *range(62, 89)]


class Trial(NamedTuple):
    kind: str
    item_id: str | None = None
    expected: int | None = None


def least_covered(counts: Mapping[str, int], target: int, most: int, rng: Random) -> list[str]:
    """Choose up to `most` items with fewer than `target` ratings, those with fewest first."""
    short = [item for item, count in counts.items() if count < target]
    rng.shuffle(short)
    return sorted(short, key=counts.__getitem__)[:most]


def plan_trials(items: Sequence[str], *, checks: int, repeats: int, rng: Random) -> list[Trial]:
    order = rng.sample(items, len(items))
    trials = [Trial("item", item) for item in order]
    # Early prompts come back late, so that a repeat tests consistency and not memory.
    repeats = min(repeats, len(order))
    early = max(repeats, len(order) // 3)
    late = max(early, len(order) - len(order) // 3)
    for item in rng.sample(order[:early], repeats):
        trials.insert(rng.randint(late, len(trials)), Trial("repeat", item))
    # One check in each stretch, from the last, so that the earlier places stay as they are.
    length = len(trials)
    for stretch in reversed(range(checks)):
        place = 1 + int((stretch + rng.random()) * length / checks)
        trials.insert(place, Trial("check", expected=rng.choice(CHECK_VALUES)))
    return trials
