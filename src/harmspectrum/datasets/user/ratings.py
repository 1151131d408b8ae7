"""A user's ratings, long or wide, as the `ratings` table. No row is dropped uncounted."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.datasets.user.item_ids import id_columns
from harmspectrum.datasets.user.options import list_under, option
from harmspectrum.datasets.user.repeats import number_repeats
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
from harmspectrum.tables.cells import IF_CHOICES
from harmspectrum.tables.formats import qualtrics
from harmspectrum.tables.notes import IMPORT, Notes
from harmspectrum.tables.userfile import UNNAMED, first_of, numbers

SUMMARY = re.compile(r"(row |grand )?(totals?|sum|mean|average|avg|median|sd|std|count)", re.I)


def read_ratings(
    table: pd.DataFrame, ids: pd.DataFrame, path: Path, options: Options, notes: Notes
) -> pd.DataFrame:
    """Return the ratings, indexed by the row of the file that each came from.

    `ids` holds each row's `rater_id` and `item_id`, or in a wide table the one that it has.
    """
    cells = (
        _unstacked(table, ids, path, options, notes) if options.wide else _long(table, ids, options)
    )
    cells.attrs = table.attrs
    cells["answer"] = cells["answer"].mask(_is_blank(cells["answer"], options))
    cells = _without_empty(cells, options, notes)
    rating = _scaled(cells, path, options)
    if not rating.count():
        raise InputError(f"{path} has no usable rating. Check {option('rating')}.")
    if rating.nunique() > 2 and (span := rating.max() - rating.min()) <= 0.11:
        notes.add(
            IMPORT, f"The ratings span only {span:.0%} of the scale. Check {option('scale')}."
        )
    if n_unsure := int((rating.isna() & cells["answer"].notna()).sum()):
        notes.add(IMPORT, f"Answers kept with the status 'unsure': {n_unsure:,}.")
    position = _positions(cells["position"], path)
    return pd.DataFrame(
        {
            "rater_id": cells["rater_id"],
            "item_id": cells["item_id"],
            "repeat": number_repeats(table, cells, position, path, options, notes),
            "rating": rating,
            "verdict": None,
            "status": np.where(rating.isna(), "unsure", "ok"),
            "position": position,
        }
    )


def _long(table: pd.DataFrame, ids: pd.DataFrame, options: Options) -> pd.DataFrame:
    return ids.assign(
        answer=table[options.rating],
        column=pd.Series(options.rating, table.index, dtype="category"),
        position=table[options.position] if options.position else None,
    )


def _unstacked(
    table: pd.DataFrame, ids: pd.DataFrame, path: Path, options: Options, notes: Notes
) -> pd.DataFrame:
    """Turn a wide table, with a column for each item or each rater, into a row per rating."""
    down, across = ("rater_id", "item_id") if options.rater else ("item_id", "rater_id")
    described = {
        options.rater,
        *id_columns(table, options.item),
        *options.traits,
        *options.of_items,
    }
    free = [name for name in table if name not in described and not name.startswith(UNNAMED)]
    positions = _matching(free, options.position, path) if options.position else {}
    free = [name for name in free if name not in positions.values()]
    answers = _matching(free, options.rating or "*", path)
    if qualtrics.is_export(table):
        answers = _without_bookkeeping(answers, notes)
    for name, column in answers.items():
        if SUMMARY.fullmatch(name):
            raise InputError(
                f"{path}: column {column!r} looks like a summary of the others. Delete it, or "
                f"pick the columns of ratings with {option('rating')}."
            )

    def stacked(columns: list[str | None]) -> pd.Series:
        return table.reindex(columns=columns).astype("str").stack().array

    return pd.DataFrame(
        {
            down: ids[down].repeat(len(answers)),
            across: np.tile(list(answers), len(table)),
            "answer": stacked(list(answers.values())),
            "column": pd.Categorical(np.tile(list(answers.values()), len(table))),
            "position": stacked([positions.get(each, f"\0{each}") for each in answers]),
        }
    )


def _matching(columns: list[str], pattern: str, path: Path) -> dict[str, str]:
    """Return the columns that fit a pattern such as `Rating_*`, by the id that `*` matches."""
    before, _, after = (
        re.sub(r"(\\ |_)+", "[ _]+", re.escape(part)) for part in pattern.partition("*")
    )
    found = (re.fullmatch(f"{before}(.+){after}", name, re.IGNORECASE) for name in columns)
    if not (matches := {match[1]: match[0] for match in found if match}):
        raise InputError(
            f"{path}: no column fits {pattern!r}. The other columns are {listing(columns)}."
        )
    return matches


def _without_bookkeeping(columns: dict[str, str], notes: Notes) -> dict[str, str]:
    """Drop those of Qualtrics' own columns that a pattern caught, unless it caught no others."""
    spare = [name for name in columns.values() if qualtrics.BOOKKEEPING.fullmatch(name)]
    if len(spare) in (0, len(columns)):
        return columns
    notes.add(
        IMPORT,
        f"Columns that Qualtrics adds to a question or a survey, not read as ratings: "
        f"{listing(spare, 5)}. Rename any that does hold ratings.",
    )
    return {item: name for item, name in columns.items() if name not in spare}


def _is_blank(answers: pd.Series, options: Options) -> pd.Series:
    meaningful = set(map(plain, [*options.labels, *options.unsure]))
    markers = [word for word in NOT_A_NUMBER if plain(word) not in meaningful]
    # On a scale of labels, "None" may be a label that the user forgot.
    return among(answers, [*options.missing, *(markers if not options.labels else ())])


def _without_empty(cells: pd.DataFrame, options: Options, notes: Notes) -> pd.DataFrame:
    """Drop the empty cells that mean "not rated", as they do by default in a wide table."""
    empty = cells["answer"].isna()
    skip = options.wide if options.empty is None else options.empty == "skip"
    if empty.any():
        fate = "left out as not rated" if skip else "kept with the status 'unsure'"
        notes.add(IMPORT, f"Empty ratings {fate}: {empty.sum():,}. {option('empty')} decides this.")
    return cells[~empty] if skip else cells


def _scaled(cells: pd.DataFrame, path: Path, options: Options) -> pd.Series:
    """Map the ratings onto 0 to 1, with NaN where the rater was unsure."""

    def refuse(faulty: pd.Series, fault: str, remedy: str) -> None:
        if not faulty.any():
            return
        at = int(faulty.to_numpy().argmax())
        row, answer = cells.index[at], cells["answer"].iloc[at]
        # Unlike `missing`, `unsure` leaves the same value alone in traits and features.
        advice = [remedy, f"If it stands for no answer, {list_under('unsure', answer)}."]
        if options.wide:
            advice += [f"If that column holds no ratings, pick the others with {option('rating')}."]
        if row == cells.index[0] and faulty[cells.index == row].all():
            advice += ["If the row is a second header, such as the questions' text, delete it."]
        raise InputError(
            f"{path}, row {row}: {answer!r} in column {cells['column'].iloc[at]!r}"
            f"{first_of(faulty)} {fault}. {' '.join(advice)}"
        )

    answers = cells["answer"].mask(among(cells["answer"], options.unsure))
    if options.labels:
        values = plain_cells(answers).map({plain(k): float(v) for k, v in options.labels.items()})
        values, expected = values.astype(float), f"one of the labels {listing(options.labels)}"
        unread = answers.notna() & values.isna()
    else:
        unread, expected = answers.notna() & ~looks_numeric(answers), "a number"
    refuse(
        unread,
        f"is not {expected}",
        f"Correct it or, if it is one point of the scale, give it a value with {option('labels')}.",
    )
    if not options.labels:
        if_choices = IF_CHOICES
        if options.wide:
            if_choices += f", or pick the columns of ratings with {option('rating')}"
        answers = answers.rename(options.rating or "*")
        values = read_numbers(answers, path, options.decimal_comma, if_choices)

    low, high = options.ends
    refuse(
        (values < min(low, high)) | (values > max(low, high)),
        f"is off the scale of {low:g} to {high:g}",
        f"Correct it or, if the raters were offered other ends, change {option('scale')}.",
    )
    return ((values - low) / (high - low)).abs()


def _positions(cells: pd.Series, path: Path) -> pd.Series:
    if cells.isna().all():
        return pd.Series(np.nan, cells.index)
    values = numbers(cells.mask(among(cells, NOT_A_NUMBER)), path)
    if (faulty := values.notna() & ((values % 1 != 0) | ~values.between(0, 2**53))).any():
        raise InputError(
            f"{path}, row {faulty.idxmax()}: the position {values[faulty].iloc[0]:g} is not a "
            "whole number of 0 or more. Number each rater's answers in the order given."
        )
    return values
