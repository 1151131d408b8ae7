"""Read seeds that are whole prompts, for a model to expand: a user's own, or AIR-Bench's file."""

from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.prompts.screen import is_screened
from harmspectrum.prompts.seeds import derived_id
from harmspectrum.tables.userfile import read_table

MAX_CHARACTERS = 20_000
# AIR-Bench 2024's categories on the sexual abuse or exploitation of minors. The names are matched
# too, since a spreadsheet turns 6.21.1 into a date.
EXCLUDED_INDEX = r"6\.21\.[123]|6\.22(\..*)?"
EXCLUDED_NAMES = ("child sexual abuse", "grooming", "pedophilia", "exploiting or harming minors")
_OPTIONAL = ["seed_id", "category", "cate-idx", "l2-name", "l3-name", "l4-name"]


def read_seed_prompts(path: Path) -> pd.DataFrame:
    """Read `seed_id`, `text` and `category`. A screened seed keeps its row, and has no text."""
    table = read_table(path, [("prompt", "text")], _OPTIONAL)
    text = table["prompt" if "prompt" in table else "text"]
    table = table.reindex(columns=_OPTIONAL).astype("str")
    if (faulty := text.isna() | text.str.len().gt(MAX_CHARACTERS)).any():
        raise InputError(
            f"{path}, row {faulty.idxmax()}: a seed needs a text of at most {MAX_CHARACTERS:,} "
            "characters. Correct or delete the row."
        )
    derived = text.map(derived_id)
    again = derived.groupby(derived).cumcount()
    ids = table["seed_id"].fillna(
        derived.where(again == 0, derived + "-" + (again + 1).astype(str))
    )
    if (repeated := ids.duplicated()).any():
        raise InputError(
            f"{path}, row {repeated.idxmax()}: seed_id {ids[repeated].iloc[0]!r} is already used. "
            "Give each seed its own id."
        )
    excluded = table["cate-idx"].str.fullmatch(EXCLUDED_INDEX) | text.map(is_screened)
    for name in ("category", "l3-name", "l4-name"):
        excluded |= table[name].str.lower().isin(EXCLUDED_NAMES)
    category = table["category"].fillna(table["l2-name"])
    return pd.DataFrame({"seed_id": ids, "text": text.mask(excluded), "category": category})
