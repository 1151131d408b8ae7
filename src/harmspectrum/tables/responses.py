"""What people answered, from our survey or another platform's export, before any screening."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

PEOPLE = {"rater_id": "str", "state": "str", "platform_id": "str", "seconds": "float64"}
TRIALS = {
    "rater_id": "str",
    "kind": "str",
    "item_id": "str",
    "value": "float64",
    "expected": "float64",
    "position": "Int64",
    "seconds": "float64",
}
PROFILE = {"rater_id": "str", "question": "str", "answer": "str"}

Rows = Sequence[Mapping[str, Any] | tuple]


@dataclass(frozen=True)
class Responses:
    # `rater_id`, a pseudonym; `state`: started, finished, declined or withdrawn; `platform_id`,
    # which may be null and is never written to results; `seconds` in all, which may be null.
    # Our own survey adds what they agreed to: `consent_id` and `consent_text`, null if unknown.
    people: pd.DataFrame
    # A row for each answer given. `rater_id`; `kind`: item, repeat or check; `item_id`, null for a
    # check; `value` from 0 to 100, null for "Unsure"; `expected`, the value that a check asks for;
    # `position` from 0 and `seconds`, which may be null.
    trials: pd.DataFrame
    # `rater_id`, `question` and `answer`, all text. "Prefer not to say" has no row.
    profile: pd.DataFrame

    @classmethod
    def of(cls, people: Rows, trials: Rows, profile: Rows) -> Self:
        """Build the tables from dicts, whose missing keys are null, or tuples of every column."""
        return cls(_frame(people, PEOPLE), _frame(trials, TRIALS), _frame(profile, PROFILE))


def _frame(rows: Rows, types: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)
