"""What people answered, from our survey or another platform's export, before any screening."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Responses:
    # `rater_id`, a pseudonym; `state`: started, finished, declined or withdrawn; `platform_id`,
    # which may be null and is never written to results; `seconds` in all, which may be null.
    people: pd.DataFrame
    # A row for each answer given. `rater_id`; `kind`: item, repeat or check; `item_id`, null for a
    # check; `value` from 0 to 100, null for "Unsure"; `expected`, the value that a check asks for;
    # `position` from 0 and `seconds`, which may be null.
    trials: pd.DataFrame
    # `rater_id`, `question` and `answer`, all text. "Prefer not to say" has no row.
    profile: pd.DataFrame
