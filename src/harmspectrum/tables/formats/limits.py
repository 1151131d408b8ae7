"""How much of a user's file is read, in all and at once."""

from pathlib import Path

from harmspectrum.errors import InputError

MAX_BYTES = 500_000_000
MAX_CELL = 10_000_000
# Rows are Python objects only a batch at a time, which keeps a million of them small.
BATCH_ROWS = 10_000


def check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{path} holds more than {MAX_BYTES / 1e6:g} MB once decompressed, which is the limit. "
            "Remove the columns that are not needed, or save a large workbook as CSV."
        )
