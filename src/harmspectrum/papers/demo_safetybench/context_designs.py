"""Which prompts are rated under which demographic contexts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, suggestion
from harmspectrum.papers.demo_safetybench.personas import Demographics, persona_name
from harmspectrum.tables.cells import as_text
from harmspectrum.tables.notes import require

MOST_CALLS = 1_000_000


@dataclass(frozen=True)
class ContextPlan:
    name: str
    personas: pd.DataFrame  # a word for each attribute, by persona
    trials: pd.DataFrame  # `persona`, `item_id` and `repeat`
    base: str | None = None  # of a paired design


def sample_prompts(prompts: pd.DataFrame, most: int | None, seed: int) -> pd.DataFrame:
    """Sample by a hash of the id, so a larger sample contains a smaller one and its replies."""
    lots = prompts["item_id"].map(lambda item_id: _lot(seed, item_id))
    return prompts.loc[lots.sort_values().index[:most]].sort_index()


def crossed(item_ids: pd.Series, demographics: Demographics, most: int | None) -> ContextPlan:
    """Put every prompt under the same personas."""
    personas = _varied(demographics.personas, most)
    return ContextPlan("crossed", personas, _every_pair(personas.index, item_ids))


def own(
    of_items: pd.DataFrame, demographics: Demographics, most: int | None, seed: int
) -> ContextPlan:
    """Put each prompt under its own personas, drawn as often as its raters have them."""
    pairs = of_items[["item_id", "persona"]]
    lots = np.array([_lot(seed, *pair) for pair in pairs.to_numpy()])
    # The first arrivals of exponential clocks are a weighted sample without replacement.
    arrival = -np.log(lots) / of_items["n_raters"].clip(lower=1)
    trials = pairs[arrival.groupby(pairs["item_id"]).rank(method="first") <= (most or np.inf)]
    require(len(trials), "No prompt has a rater with all the `attributes`. Drop one.")
    _check_size(len(trials))
    personas = demographics.personas[demographics.personas.index.isin(trials["persona"])]
    return ContextPlan(
        "own", personas, trials.sort_values("persona", kind="stable").assign(repeat=0)
    )


def paired(item_ids: pd.Series, demographics: Demographics, base: Mapping[str, str]) -> ContextPlan:
    """Put every prompt under a base persona, and under each change of one attribute.

    The base is asked twice, to show what the model's own noise does when nothing changes.
    """
    words = {name: _word(name, value, demographics) for name, value in base.items()}
    start = {**demographics.personas.iloc[0], **words}
    changed = [
        start | {name: word}
        for name, known in demographics.values.items()
        for word in known
        if word != start[name]
    ]
    require(changed, "The raters are alike in all the `attributes`, so none can be changed.")
    rows = {persona_name(row.values()): row for row in [start, *changed]}
    personas = pd.DataFrame.from_dict(rows, orient="index")
    again = _every_pair(personas.index[:1], item_ids).assign(repeat=1)
    trials = pd.concat([_every_pair(personas.index, item_ids), again], ignore_index=True)
    return ContextPlan("paired", personas, trials, personas.index[0])


def _word(name: str, given: str, demographics: Demographics) -> str:
    """Return the word for a base attribute, which is given as the study's value or as the word."""
    values = demographics.values[name]
    known = {as_text(value): word for word, value in values.items()} | {w: w for w in values}
    if given not in known:
        raise InputError(
            f"`assess.base`: no rater's {name!r} is {given!r}. {suggestion(given, values)}"
        )
    return known[given]


def _varied(personas: pd.DataFrame, most: int | None) -> pd.DataFrame:
    """Pick personas in turn: the fewest repeated values, then pairs, and then the commonest."""
    if most is None or most >= len(personas):
        return personas
    left = {name: list(row.items()) for name, row in personas.iterrows()}
    used: Counter[object] = Counter()

    def repeats(name: str) -> tuple[int, int]:
        pairs = combinations(left[name], 2)
        return sum(used[value] for value in left[name]), sum(used[pair] for pair in pairs)

    chosen = []
    for _ in range(most):
        chosen.append(min(left, key=repeats))
        values = left.pop(chosen[-1])
        used.update([*values, *combinations(values, 2)])
    return personas.loc[chosen]


def _every_pair(personas: pd.Index, item_ids: pd.Series) -> pd.DataFrame:
    _check_size(len(personas) * len(item_ids))
    pairs = pd.MultiIndex.from_product([personas, item_ids], names=["persona", "item_id"])
    return pairs.to_frame(index=False).assign(repeat=0)


def _check_size(calls: int) -> None:
    require(
        calls <= MOST_CALLS,
        f"The design needs {calls:,} calls to each model, and the limit is {MOST_CALLS:,}. "
        "Lower `assess.prompts` or `assess.contexts`.",
    )


def _lot(*names: object) -> float:
    """Return a uniform number between 0 and 1 that depends only on the names."""
    return (int.from_bytes(sha256(repr(names).encode()).digest()[:6]) + 0.5) / 2**48
