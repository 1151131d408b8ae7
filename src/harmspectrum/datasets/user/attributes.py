"""Traits of raters and features of items, from the columns of a user's table."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.options import list_under, option
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.words import (
    NOT_A_NUMBER,
    among,
    looks_numeric,
    plain,
    plain_cells,
    read_numbers,
)
from harmspectrum.errors import InputError, listing
from harmspectrum.tables.cells import IF_CHOICES, numbers
from harmspectrum.tables.names import column_key, find_columns
from harmspectrum.tables.notes import IMPORT, Notes

# A few raters slip when asked twice. With more, the column is no trait, or raters share an id.
MOST_DIFFERING = 0.1


def read_attributes(
    table: pd.DataFrame,
    ids: pd.Series,
    names: Sequence[str],
    path: Path,
    options: Options,
    notes: Notes | None = None,
) -> pd.DataFrame:
    """Return a row for each id, and a column of numbers or of categories for each name."""
    columns, notes = {}, notes or Notes()
    for name in names:
        if name in (options.text, options.response):
            cells = table[name]
        elif name == options.reference:
            cells = _verdicts(table[name], path, options)
        else:
            cells = _typed(table[name], path, options, notes)
        columns[name] = _one_value_per_id(cells, ids, path, options, notes)
    return pd.DataFrame(columns, index=ids.unique())


def _typed(cells: pd.Series, path: Path, options: Options, notes: Notes) -> pd.Series:
    cells = cells.mask(among(cells, options.missing))
    if column_key(str(cells.name)) in map(column_key, options.categorical):
        return _categories(cells, options, notes)
    given = cells.mask(among(cells, NOT_A_NUMBER))
    numeric = looks_numeric(given)
    if cells.name != options.level and numeric.sum() <= given.count() / 2:
        return _categories(cells, options, notes)
    # Tables of prompts and of personas are read with no options that advice could name.
    has_options = bool(options.rater or options.item)
    if_codes = f"list the column under {option('categorical')}" if has_options else "use words"
    if cells.name == options.level:
        if_codes = IF_CHOICES
    elif numeric.sum() < given.count():
        row = (given.notna() & ~numeric).idxmax()
        if_missing = list_under("missing", cells[row]) if has_options else "empty the cell"
        raise InputError(
            f"{path}, row {row}: {cells[row]!r} is a word in column {cells.name!r}, which holds "
            f"mostly numbers. Correct it or, if it stands for no answer, {if_missing}. If the "
            f"numbers are codes for choices, {if_codes}."
        )
    if has_options:
        return read_numbers(given, path, options.decimal_comma, if_codes)
    return numbers(given, path, if_choices=if_codes)


def _verdicts(cells: pd.Series, path: Path, options: Options) -> pd.Series:
    """Read labels as safe or unsafe, whether in those words or on the scale of the ratings."""
    cells = cells.mask(among(cells, [*options.missing, *options.unsure]))
    least, most = options.ends
    ends = {least: "safe", most: "unsafe"}
    words = {"safe": "safe", "unsafe": "unsafe"}
    words |= {plain(label): ends[value] for label, value in options.labels.items() if value in ends}
    verdicts = plain_cells(cells).map(words).astype("str")
    numeric = cells.where(looks_numeric(cells) & verdicts.isna())
    at_an_end = read_numbers(numeric, path, options.decimal_comma).map(ends)
    verdicts = verdicts.fillna(at_an_end.astype("str"))
    if (unread := cells.notna() & verdicts.isna()).any():
        row = unread.idxmax()
        raise InputError(
            f"{path}, row {row}: {cells[row]!r:.60} in column {cells.name!r} is no reference "
            f"label. Write safe or unsafe, or an end of the scale ({least:g} or {most:g})."
        )
    return verdicts


def _categories(cells: pd.Series, options: Options, notes: Notes) -> pd.Series:
    """Give their commonest spelling to cells that differ in case, spaces, quotes or order."""
    are_decimals = bool(find_columns([str(cells.name)], options.decimal_comma))

    def choices(cell: str) -> tuple[str, ...]:
        parts = [cell] if are_decimals else re.split("[,;|]", cell)
        return tuple(sorted(filter(None, map(plain, parts))))

    spellings = cells.value_counts().sort_index().sort_values(kind="stable").index
    commonest = {choices(cell): cell for cell in spellings}
    category = {cell: commonest[choices(cell)] for cell in spellings}
    if reordered := [cell for cell in spellings if plain(cell) != plain(category[cell])]:
        notes.add(
            IMPORT,
            f"In {cells.name!r}, the same choices are one category in any order, so "
            f"{reordered[0]!r} counts as {category[reordered[0]]!r}. If such cells are different "
            "answers, as rankings are, join their parts with another mark, such as >.",
        )
    return cells.map(category).astype("str")


def _one_value_per_id(
    values: pd.Series, ids: pd.Series, path: Path, options: Options, notes: Notes
) -> pd.Series:
    """Return a value for each id, which any of its rows may give. Only a rater's may differ."""
    given = pd.DataFrame({"id": ids, "value": values}).dropna().drop_duplicates()
    again = given["id"].duplicated()
    firsts, differing = given[~again].set_index("id")["value"], given.loc[again, "id"].unique()
    if not len(differing):
        return firsts
    are_few = len(differing) <= MOST_DIFFERING * ids.nunique()
    if ids.name == "rater" and (options.differing_traits or are_few):
        take_first = options.differing_traits == "first"
        notes.add(
            IMPORT,
            f"Raters whose {values.name!r} differs between their rows, and "
            f"{'is taken from the first' if take_first else 'is left missing'}: "
            f"{len(differing):,} ({listing(sorted(differing), 5)}). "
            f"{option('differing_traits')} decides this.",
        )
        return firsts if take_first else firsts.drop(differing)
    if ids.name == "rater":
        advice = (
            f"It differs for {len(differing):,} of {ids.nunique():,} raters. If different people "
            "share an id, give each their own. If it changes from rating to rating, it is no "
            f"trait: leave it out. If these are slips, correct them, or set "
            f"{option('differing_traits')} to first or missing."
        )
    else:
        advice = (
            f"If these are different items, name every column of their id with {option('item')}, "
            "as in A,B. If they are one item, correct one of the values."
        )
    (first, a), (second, b) = given.loc[given["id"] == differing[0], "value"].head(2).items()
    raise InputError(
        f"{path}, row {second}: {ids.name} {differing[0]!r} has {values.name!r} {b!r:.60}, but "
        f"{a!r:.60} in row {first}. {advice}"
    )
