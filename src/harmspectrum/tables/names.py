"""Matching column names however they are spelled. The config imports this, so it avoids pandas."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from harmspectrum.errors import InputError, listing, suggestion

# Whitespace, then the zero-width space and byte-order mark that pasting and joining leave behind.
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff"

# The columns that a table must have. A tuple holds names of which any one will do.
Required = Sequence[str | tuple[str, ...]]


def column_key(name: str) -> str:
    """Normalise a name, so that case and the choice of spaces or underscores do not matter."""
    plain = unicodedata.normalize("NFKC", name.strip(PADDING))
    return re.sub(r"[\s_]+", " ", plain).casefold()


def split_names(listed: str) -> list[str]:
    """Split at commas, but not within CSV's double quotes."""
    rows = csv.reader(listed.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def quote_name(name: str) -> str:
    """Put a name in CSV's double quotes, so that `split_names` keeps it whole."""
    return '"' + name.replace('"', '""') + '"'


def find_columns(columns: Iterable[str], wanted: Iterable[str]) -> dict[str, str]:
    """Map the table's names to the wanted names that they match, ready for `rename`."""
    by_key = {column_key(name): name for name in columns}
    return {by_key[key]: name for name in wanted if (key := column_key(name)) in by_key}


def check_names(names: Sequence[str], required: Required, place: str) -> None:
    """Refuse column names that repeat, or that lack a required one."""
    named = [name for name in names if name]
    if missing := missing_from(named, required):
        found = find_columns(named, chain(*alternatives(required)))
        others = [name for name in named if name not in found]
        raise InputError(
            f"{place}: no column is named {' or '.join(map(repr, missing[0]))}. "
            f"{suggestion(missing[0][0], others or named)} "
            f"Rename or add columns so that the header has {listing(each[0] for each in missing)}."
        )
    counts = Counter(map(column_key, named))
    if repeated := [name for name in named if counts[column_key(name)] > 1]:
        raise InputError(
            f"{place}: the header repeats a name ({listing(repeated)}). "
            "Rename or delete one of these columns."
        )


def alternatives(required: Required) -> list[tuple[str, ...]]:
    return [(each,) if isinstance(each, str) else each for each in required]


def missing_from(names: Sequence[str], required: Required) -> list[tuple[str, ...]]:
    keys = {column_key(name) for name in names if name}
    return [each for each in alternatives(required) if keys.isdisjoint(map(column_key, each))]
