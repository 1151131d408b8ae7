"""A user's own files as a study."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd

from harmspectrum.datasets.user.attributes import read_attributes
from harmspectrum.datasets.user.item_ids import id_columns, item_ids, note_lookalikes, required_for
from harmspectrum.datasets.user.options import option
from harmspectrum.datasets.user.qualtrics import only_responses
from harmspectrum.datasets.user.ratings import read_ratings
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.words import NOT_A_NUMBER, among
from harmspectrum.errors import InputError, listing
from harmspectrum.tables.names import Required, alternatives
from harmspectrum.tables.notes import IMPORT, Notes
from harmspectrum.tables.study import ITEM_FIELDS, RATER_FIELDS, Study
from harmspectrum.tables.userfile import UNNAMED, read_table, require_filled

# The names that the study's tables and the regressions use for themselves.
TAKEN = {*ITEM_FIELDS, *RATER_FIELDS, "rater", "item", "rating", "position", "intercept"}


def import_table(options: Options, files: Mapping[str, Path]) -> dict[str, pd.DataFrame]:
    study, notes = import_study(options, **files)
    return {**vars(study), "import_notes": notes}


def import_study(
    options: Options,
    ratings_file: Path,
    raters_file: Path | None = None,
    items_file: Path | None = None,
) -> tuple[Study, pd.DataFrame]:
    """Return the study, and notes that count whatever was left out or read in an unusual way."""
    notes, of_items = Notes(), options.of_items
    needed = [
        options.rater,
        *required_for(options.item),
        *([] if options.wide else [options.rating, options.position]),
    ]
    needed += [*([] if raters_file else options.traits), *([] if items_file else of_items)]
    table = _read(ratings_file, list(dict.fromkeys(filter(None, needed))), notes)
    row_ids = pd.DataFrame(
        {
            f"{unit}_id": _ids(table, unit, key, ratings_file, options)
            for unit in ("rater", "item")
            if (key := getattr(options, unit))
        }
    )
    ratings = read_ratings(table, row_ids, ratings_file, options, notes)

    def attributes_of(
        unit: str, names: Sequence[str], all_named: bool, own: Path | None
    ) -> pd.DataFrame:
        ids = pd.Index(ratings[f"{unit}_id"].unique(), name=f"{unit}_id").sort_values()
        note_lookalikes(ids, unit, partial(notes.add, IMPORT))
        key = getattr(options, unit)
        if own:
            found = _own_file(own, unit, key or f"{unit}_id", names, all_named, ids, options, notes)
        elif names:
            found = read_attributes(
                table, row_ids[f"{unit}_id"].rename(unit), names, ratings_file, options, notes
            )
        else:
            found = pd.DataFrame()
        return found.reindex(ids)

    raters = attributes_of("rater", options.traits, bool(options.traits), raters_file)
    items = attributes_of("item", list(dict.fromkeys(of_items)), bool(options.features), items_file)
    fields = {
        own: items[name]
        for own, name in [
            ("text", options.text),
            ("harm_level", options.level),
            ("reference", options.reference),
        ]
        if name
    }
    if options.response:
        fields["text"] += ("\nRESPONSE: " + items[options.response]).fillna("")
    features = items[list(options.features)] if options.features else items.drop(columns=of_items)
    raters = usable_names(raters, "trait", TAKEN, notes)
    features = usable_names(features, "feature", TAKEN | set(raters), notes)
    _note_gaps(raters, "rater", notes)
    _note_gaps(features, "item", notes)
    study = Study(
        items=pd.DataFrame(fields, items.index).join(features).reset_index(),
        raters=raters.assign(kind=options.kind, model=None, persona=None).reset_index(),
        # Sorted, so that the order of the file's rows has no bearing on any result.
        ratings=ratings.sort_values(["rater_id", "item_id", "repeat"], ignore_index=True),
    )
    notes.add(
        IMPORT,
        f"{len(table):,} rows gave {len(ratings):,} ratings, by {len(raters):,} raters of "
        f"{len(items):,} items.",
    )
    return study, notes.table()


def _ids(table: pd.DataFrame, unit: str, key: str, path: Path, options: Options) -> pd.Series:
    """Return the id of the rater, or of the item, in each row."""
    if unit == "item":
        return item_ids(table, key, path, [options.rater, options.rating, options.position])
    require_filled(table[key], path)
    return table[key]


def _read(path: Path, names: Required, notes: Notes) -> pd.DataFrame:
    table = read_table(path, names, add_note=partial(notes.add, IMPORT))
    if (responses := only_responses(table, [*chain(*alternatives(names))], notes)).empty:
        raise InputError(f"{path} holds only previews and spam. Export it once people answer.")
    return responses


def _own_file(
    path: Path,
    unit: str,
    key: str,
    names: Sequence[str],
    all_named: bool,
    ids: pd.Index,
    options: Options,
    notes: Notes,
) -> pd.DataFrame:
    """Read a file of traits or features. Unless they are named, every further column is one."""
    table = _read(path, [*(required_for(key) if unit == "item" else [key]), *names], notes)
    own_ids = _ids(table, unit, key, path, options).rename(unit)
    if not all_named:
        in_id = id_columns(table, key)
        others = [name for name in table if name not in in_id and not name.startswith(UNNAMED)]
        names = list(dict.fromkeys([*others, *names]))
    rated = own_ids.isin(ids)
    if not rated.any():
        raise InputError(
            f"{path}: none of its ids ({listing(own_ids.unique(), 3)}) is among the rated "
            f"{unit}s ({listing(ids, 3)}). Spell them alike in both files."
        )
    if not rated.all():
        notes.add(
            IMPORT,
            f"Rows of the {unit}s' file left out for having no rating: {(~rated).sum():,}.",
        )
    if len(unknown := ids.difference(own_ids)):
        notes.add(
            IMPORT, f"{unit.capitalize()}s missing from the {unit}s' file: {listing(unknown, 5)}."
        )
    return read_attributes(table[rated], own_ids[rated], names, path, options, notes)


def _note_gaps(table: pd.DataFrame, unit: str, notes: Notes) -> None:
    if lacking := int(table.dropna(axis=1, how="all").isna().any(axis=1).sum()):
        notes.add(
            IMPORT,
            f"{unit.capitalize()}s with a missing value, whom some models leave out: {lacking:,}.",
        )
    for name, column in table.select_dtypes("str").items():
        if len(words := column[among(column, NOT_A_NUMBER)].unique()):
            notes.add(
                IMPORT,
                f"{listing(words)} is a category of {name!r}. If it means missing, list it under "
                f"{option('missing')}.",
            )


def usable_names(table: pd.DataFrame, what: str, taken: set[str], notes: Notes) -> pd.DataFrame:
    """Rename the columns whose names are taken, or hold the `:` or `[ ]` that term names use."""
    names: dict[str, str] = {}
    for name in table:
        usable = name.translate(str.maketrans(":[]", "_()"))
        while usable in taken or usable in names.values() or (usable != name and usable in table):
            usable += f"_{what}"
        if usable != name:
            notes.add(IMPORT, f"The {what} {name!r} is called {usable!r} in the results.")
        names[name] = usable
    return table.rename(columns=names)
