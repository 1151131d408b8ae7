"""A rater who rated an item more than once, or only seems to because the item's id lacks a part."""

from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.datasets.user.item_ids import advise_longer_id, id_columns, missing_parts
from harmspectrum.datasets.user.options import option
from harmspectrum.datasets.user.settings import Options
from harmspectrum.datasets.user.words import looks_numeric
from harmspectrum.errors import InputError, listing
from harmspectrum.tables.notes import IMPORT, Notes


def number_repeats(
    table: pd.DataFrame,
    cells: pd.DataFrame,
    position: pd.Series,
    path: Path,
    options: Options,
    notes: Notes,
) -> np.ndarray:
    """Number each rater's ratings of an item from 0, by their positions or else by their rows."""
    pairs = cells[["rater_id", "item_id"]]
    again = pairs.duplicated()
    if not again.any():
        return np.zeros(len(pairs), int)
    parts = []
    if options.item:
        ignored = [*cells["column"].unique(), *filter(None, [options.position]), *options.traits]
        if again.mean() < 0.01:
            # A stray repeat differs in some other answer by chance, and such answers are numbers.
            ignored += [name for name in table if looks_numeric(table[name].dropna()).all()]
        parts = missing_parts(table, pairs, ignored)
    if not options.repeats:
        rater, item = pairs[again].iloc[0]
        rows = pairs.index[pairs["rater_id"].eq(rater) & pairs["item_id"].eq(item)]
        count = f" (the first of {again.sum():,} repeats)" if again.sum() > 1 else ""
        raise InputError(
            f"{path}, row {rows[1]}: rater {rater!r} already rated item {item!r} in row {rows[0]}"
            f"{count}. {_advice(table, parts, again.mean(), options)}"
        )
    notes.add(IMPORT, f"Repeated ratings, averaged for each rater and item: {again.sum():,}.")
    if parts:
        notes.add(
            IMPORT,
            f"The repeats differ in {listing(parts)}, so they may be different items. "
            + advise_longer_id(parts, id_columns(table, options.item)),
        )
    ordered = pairs.reset_index(drop=True).iloc[np.argsort(position.to_numpy(), kind="stable")]
    return ordered.groupby(["rater_id", "item_id"]).cumcount().sort_index().to_numpy()


def _advice(table: pd.DataFrame, parts: list[str], share_repeated: float, options: Options) -> str:
    """Return the remedies, each with the case in which it is right."""
    if parts:
        advice = [
            f"The repeats differ in {listing(parts)}.",
            advise_longer_id(parts, id_columns(table, options.item)),
            "If they are by different raters, give each rater an id of their own.",
        ]
    else:
        advice = ["If they are different items or raters, give each an id of its own."]
    # A missing part makes repeats throughout, while a few may differ in some column by chance.
    # Occasions are told apart by numbers or dates, and topics by words.
    if share_repeated < 0.25 or all(
        table[name].dropna().str.contains(r"\d").all() for name in parts
    ):
        advice += [
            "Only if the same rater rated the very same item again, average the ratings with "
            f"{option('repeats')}, or delete the row that should not count."
        ]
    return " ".join(advice)
