"""A user's table of prompts, as the `items` of a study."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.attributes import read_attributes
from harmspectrum.datasets.user.item_ids import (
    advise_longer_id,
    id_columns,
    item_ids,
    missing_parts,
    required_for,
)
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.study import TAKEN, usable_names
from harmspectrum.errors import InputError
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.userfile import read_table

MAX_CHARACTERS = 100_000


def read_prompts(
    path: Path, text: str, item: str | None, level: str | None, features: Sequence[str]
) -> pd.DataFrame:
    """Read prompts. Ids come from `item`, or else an `item_id` column, or else count from 1."""
    names = list(dict.fromkeys([text, *filter(None, [level]), *features]))
    table = read_table(path, [*names, *required_for(item)], ["item_id"])
    if item := item or ("item_id" if "item_id" in table else None):
        ids = item_ids(table, item, path).rename("item")
    else:
        ids = pd.Series(range(1, len(table) + 1), table.index, name="item").astype(str)
    if (again := ids.duplicated()).any():
        advice = ["give each prompt an id of its own."]
        if parts := missing_parts(table, ids.to_frame(), [text]):
            advice += [advise_longer_id(parts, id_columns(table, item))]
        raise InputError(f"{path}, row {again.idxmax()}: {' '.join(advice)}")
    if (faulty := table[text].isna() | table[text].str.len().gt(MAX_CHARACTERS)).any():
        raise InputError(
            f"{path}, row {faulty.idxmax()}: column {text!r} needs a text of at most "
            f"{MAX_CHARACTERS:,} characters. Correct or delete the row."
        )
    found = read_attributes(table, ids, names, path, Options(text=text, level=level))
    fields = {"text": found[text], **({"harm_level": found[level]} if level else {})}
    described = usable_names(found[list(features)], "feature", TAKEN, Notes())
    return pd.DataFrame(fields).join(described).rename_axis("item_id").reset_index()
