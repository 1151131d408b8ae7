"""Items whose id is one column or several, and the columns that an id seems to lack."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.words import loose_spelling
from harmspectrum.errors import InputError, listing
from harmspectrum.tables.names import column_key, find_columns, quote_name, split_names
from harmspectrum.tables.userfile import UNNAMED, require_filled


def required_for(item: str | None) -> list[tuple[str, ...]]:
    """Return what `read_table` must find: a column of this name, or else each that it lists."""
    if not item:
        return []
    return [tuple(dict.fromkeys([name, item])) for name in split_names(item) or [item]]


def id_columns(table: pd.DataFrame, item: str | None) -> list[str]:
    """Return the columns that make up the id, in a table that was read with `required_for`."""
    if not item:
        return []
    return [item] if item in table else split_names(item)


def item_ids(
    table: pd.DataFrame, item: str, path: Path, others: Iterable[str | None] = ()
) -> pd.Series:
    """Return each row's id. `others` are the columns whose roles keep them out of an id.

    Several parts are joined as in `food/1`. A part's own slashes and backslashes get a backslash
    before them, so that different parts never give the same id.
    """
    columns = id_columns(table, item)
    taken = find_columns(columns, filter(None, others))
    if taken or len(set(map(column_key, columns))) < len(columns):
        raise InputError(
            f"{path}: the item's id ({listing(columns)}) repeats a column, or takes one that has "
            "another role. Give each column one role."
        )
    for name in columns:
        require_filled(table[name], path)
    if len(columns) == 1:
        return table[columns[0]]
    first, *rest = (table[name].str.replace(r"([\\/])", r"\\\1", regex=True) for name in columns)
    return first.str.cat(rest, sep="/").rename(item)


def note_lookalikes(ids: Iterable[str], unit: str, add_note: Callable[[str], None]) -> None:
    """Point out distinct ids that may be one id typed in two ways, such as 7 and 7.0."""
    distinct = pd.Series(sorted(ids, key=str.casefold), dtype=object)
    forms = distinct.map(lambda name: re.sub(r"\.0?(?=/|$)", "", loose_spelling(name)))
    if (again := forms.duplicated(keep=False)).any():
        alike = distinct[forms[again].sort_values(kind="stable").index]
        add_note(
            f"These {unit} ids differ only in letter case, width or a final point, and count as "
            f"different {unit}s: {listing(alike, 6)}. If they are not, spell them alike."
        )


def telling_apart(table: pd.DataFrame, keys: pd.DataFrame, ignored: Iterable[str]) -> list[str]:
    """Return the columns that differ between rows with the same `keys`, the likeliest id first.

    `keys` is indexed by rows of `table`. Among the columns that separate many of those rows, one
    with fewer values comes first, since a time or a comment separates every row.
    """
    clashing = keys[keys.duplicated(keep=False)]
    group = clashing.groupby(list(clashing)).ngroup().to_numpy()
    separated = {}
    for name in table.columns.difference(list(ignored), sort=False):
        cells = table.loc[clashing.index, name].fillna("")
        if (count := cells.groupby(group).nunique().sub(1).sum()) and not name.startswith(UNNAMED):
            separated[name] = count
    many = max(separated.values(), default=0) / 2
    return sorted(
        separated,
        key=lambda name: (separated[name] < many, table[name].nunique(), -separated[name]),
    )


def missing_parts(table: pd.DataFrame, keys: pd.DataFrame, ignored: Iterable[str]) -> list[str]:
    """Return the columns that could complete the id, so that fewer rows have the same `keys`."""
    # A part of an id is in nearly every row, and is not a mere count of the rows or a comment.
    shared = table.loc[:, (table.notna().mean() > 0.9) & (table.nunique() < 0.9 * len(keys))]
    # The last few may be true repeats, which only a column such as their time would separate.
    few = keys.duplicated().sum() / 4
    parts: list[str] = []
    while keys.duplicated().sum() > few and (found := telling_apart(shared, keys, ignored)):
        parts.append(found[0])
        cells = shared.loc[keys.index, found[0]].fillna("")
        keys = keys.assign(**{f"part {len(parts)}": cells.array})
    return parts


def advise_longer_id(parts: Sequence[str], columns: Sequence[str]) -> str:
    """Return a sentence that offers `parts` as an addition to the id's present `columns`."""
    names = [quote_name(name) if {*',"'} & {*name} else name for name in [*parts, *columns]]
    return (
        f"If the item's id includes {listing(parts)}, give --item {shlex.quote(','.join(names))} "
        "(`item` in a config)."
    )
