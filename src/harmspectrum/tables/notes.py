"""A record of the analyses that a study cannot support, and of what else a reader must know."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from harmspectrum.errors import InputError

# What the notes on reading a file are listed under.
IMPORT = "Import"


class Notes:
    def __init__(self) -> None:
        self._rows: list[tuple[str, bool, str]] = []

    def add(self, analysis: str, note: str) -> None:
        self._rows.append((analysis, False, note))

    @contextmanager
    def attempt(self, analysis: str) -> Iterator[None]:
        """Record an `InputError` as the reason why this analysis is left out, and go on."""
        try:
            yield
        except InputError as reason:
            self._rows.append((analysis, True, str(reason)))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self._rows, columns=["analysis", "left_out", "note"]).drop_duplicates()


def tally(values: pd.Series) -> str:
    """Count each value, as in `97 ok, 3 unsure`."""
    return ", ".join(f"{n:,} {value}" for value, n in values.value_counts().items())


def require(condition: object, reason: str) -> None:
    if not condition:
        raise InputError(reason)
