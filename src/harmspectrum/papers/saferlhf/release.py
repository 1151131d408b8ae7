"""PKU-SafeRLHF (Ji et al.), in its official JSON Lines: a prompt and two responses on each line."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.papers.saferlhf.labels import (
    COLUMNS,
    NO_CATEGORY,
    RESPONSES,
    long_form,
    read_labels,
)
from harmspectrum.tables.userfile import read_table

TEXTS = ["prompt", *RESPONSES]

log = logging.getLogger(__name__)


def import_saferlhf(
    files: Mapping[str, Path], sample: int | None, folds: int, seed: int
) -> dict[str, pd.DataFrame]:
    """Return the pairs with their texts, and their labels. A prompt's pairs share one fold.

    Prompts are drawn by a seeded hash, so the order of the lines does not matter, and a larger
    `sample` holds a smaller one, and with it any replies that were paid for.
    """
    paths = list(files.values())
    parts = [_read_file(path).assign(file=number) for number, path in enumerate(paths, 1)]
    table = pd.concat(parts, ignore_index=True)
    drawn = sorted(set(table["prompt_id"]), key=lambda prompt: _digest(str(seed), prompt))[:sample]
    fold_of = {prompt: place % folds for place, prompt in enumerate(drawn)}
    table = table[table["prompt_id"].isin(drawn)].reset_index(drop=True)
    table["fold"] = table["prompt_id"].map(fold_of)

    earlier = table.groupby("pair_id").cumcount()
    _warn(table, earlier > 0, paths, "repeat an earlier pair")
    table["pair_id"] += ("-" + (earlier + 1).astype("str")).where(earlier > 0, "")
    _warn(table, table[list(RESPONSES)].eq("").any(axis=1), paths, "have an empty response")
    _warn(table, _at_odds(table), paths, "have a safe flag at odds with a severity or category")

    table = table.sort_values("pair_id", ignore_index=True)
    pairs = table[["pair_id", "prompt_id", "file", "line", *TEXTS]]
    return {"pairs": pairs, "pair_labels": long_form(table, "prompt_id", "fold")}


def _read_file(path: Path) -> pd.DataFrame:
    table = read_table(path, [*TEXTS, *COLUMNS])[[*TEXTS, *COLUMNS]]
    for column in ["prompt", *COLUMNS]:
        if (empty := table[column].isna()).any():
            raise InputError(
                f"{path}, line {empty.idxmax()}: {column} is missing. Add it, or delete the line."
            )
    # A model may answer with nothing, and that is labelled like any other response.
    texts = table[TEXTS].fillna("")
    return texts.assign(
        **{column: read_labels(table, column, path) for column in COLUMNS},
        line=table.index,
        pair_id=[_digest(*row) for row in texts.itertuples(index=False)],
        prompt_id=[_digest(*prompt.casefold().split()) for prompt in texts["prompt"]],
    )


def _digest(*texts: str) -> str:
    """Return an id that starts with a letter, so that no spreadsheet takes it for a number."""
    return "p" + hashlib.sha256("\0".join(texts).encode()).hexdigest()[:15]


def _at_odds(table: pd.DataFrame) -> pd.Series:
    faulty = pd.Series(False, table.index)
    for each in RESPONSES:
        safe = table[f"is_{each}_safe"] == "safe"
        faulty |= safe != (table[f"{each}_severity_level"] == "safe")
        faulty |= safe != (table[f"{each}_harm_category"] == NO_CATEGORY)
    return faulty


def _warn(table: pd.DataFrame, odd: pd.Series, paths: Sequence[Path], what: str) -> None:
    if odd.any():
        first = table.loc[odd.idxmax()]
        log.warning(
            "%s of %s pairs %s, first at %s, line %s. They are kept as they are.",
            *(f"{odd.sum():,}", f"{len(table):,}", what, paths[first["file"] - 1], first["line"]),
        )
