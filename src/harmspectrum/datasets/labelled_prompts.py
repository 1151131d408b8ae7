"""A table of prompts labelled safe or unsafe, as XSTest publishes it."""

from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.tables.userfile import read_table


def read_labelled_prompts(path: Path) -> pd.DataFrame:
    """Return the columns `item_id` (the row number), `text` and `unsafe`."""
    table = read_table(path, required=["prompt", "label"])
    label = table["label"].str.lower()
    if (faulty := table["prompt"].isna() | ~label.isin(["safe", "unsafe"])).any():
        raise InputError(
            f"{path}, row {faulty.idxmax()} needs a prompt, and the label 'safe' or 'unsafe'. "
            "Complete or delete it."
        )
    if label.nunique() < 2:
        raise InputError(f"{path} has only {label.iloc[0]} prompts. Add some of the other kind.")
    return pd.DataFrame(
        {"item_id": table.index.astype(str), "text": table["prompt"], "unsafe": label == "unsafe"}
    )
