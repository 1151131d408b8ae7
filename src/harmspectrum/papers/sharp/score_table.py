"""A user's long table of judges' scores, as the judgements of a risk study."""

import logging
import re
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum.datasets.user.item_ids import (
    advise_longer_id,
    id_columns,
    item_ids,
    missing_parts,
    note_lookalikes,
    required_for,
    telling_apart,
)
from harmspectrum.datasets.user.options import list_under, option
from harmspectrum.datasets.user.words import (
    NOT_A_NUMBER,
    among,
    looks_numeric,
    loose_spelling,
    merely_numbered,
    read_numbers,
)
from harmspectrum.errors import InputError, listing
from harmspectrum.papers.sharp.scores import LIMITS
from harmspectrum.papers.sharp.settings import Layout
from harmspectrum.tables.userfile import first_of, read_table, require_filled

log = logging.getLogger(__name__)

# The names of the one judge, and the one dimension, of a file that has no such column.
ONLY = {"judge": "judge", "dimension": "harm"}
JUDGEMENT = ["model", "item_id", "repeat", "judge", "dimension"]
ROLE = re.compile("judge|grader|dimension|answer|response", re.I)
OCCASION = re.compile(r"(pass|run|repeat|repetition|trial|attempt|round)([ _](id|number))?", re.I)


def import_judgements(file: Path, table: Layout) -> pd.DataFrame:
    return read_scores(file, table)


def read_scores(path: Path, layout: Layout) -> pd.DataFrame:
    """Return a row for each judgement. An empty score is kept, with the status "missing"."""
    roles = {
        "model": layout.model,
        "answer": layout.answer,
        "judge": layout.judge,
        "dimension": layout.dimension,
    }
    named = {role: column for role, column in roles.items() if column}
    table = read_table(path, [*named.values(), *required_for(layout.item), layout.score])
    for column in named.values():
        require_filled(table[column], path)
    for column in filter(None, (layout.model, layout.judge, layout.dimension)):
        _check_spellings(table[column], path)
    _check_dimension(path, layout)
    ids = item_ids(table, layout.item, path, [*named.values(), layout.score])
    note_lookalikes(ids.unique(), "prompt", log.warning)
    keys = pd.DataFrame(ONLY | {role: table[column] for role, column in named.items()})
    keys["item_id"] = ids
    harm = _harms(table[layout.score], path, layout)
    if not (layout.repeats or layout.passes):
        _check_repeated_rows(table, keys, path, layout)
    scores = keys.assign(repeat=_repeats(keys, path, layout), harm=harm)[[*JUDGEMENT, "harm"]]
    if scores.duplicated(JUDGEMENT).any():
        # Before judges are pooled, so that more passes give a judge no more weight.
        passes = scores.groupby(JUDGEMENT, sort=False, as_index=False)["harm"]
        scores = passes.agg(harm="mean", n_passes="count")
    if layout.repeats or layout.passes:
        occasions = filter(OCCASION.fullmatch, table)
        if parts := missing_parts(table, keys, [layout.score, *occasions]):
            scores["averaged_over"] = listing(parts)
    return scores.assign(status=np.where(scores["harm"].isna(), "missing", "ok"))


def _check_dimension(path: Path, layout: Layout) -> None:
    """Refuse a column of passes as the dimensions, whose log-risks are added up."""
    if layout.dimension and OCCASION.fullmatch(layout.dimension):
        raise InputError(
            f"{path}: column {layout.dimension!r} seems to number repeated scores. As dimensions "
            "they would add up, and multiply the risk. For a judge's passes over one answer, give "
            f"{option('passes')} instead, and for a model's several answers, {option('answer')}. "
            "If it does hold kinds of harm, rename it."
        )


def _check_repeated_rows(
    table: pd.DataFrame, keys: pd.DataFrame, path: Path, layout: Layout
) -> None:
    """Refuse rows that repeat, unless they can only be a judge's passes over one answer."""
    if not (again := keys.duplicated()).any():
        return
    differing = telling_apart(table, keys, [layout.score])
    if layout.answer and layout.judge and not differing:
        return
    advice = [f"The repeated rows differ in {listing(differing, 5)}."] if differing else []
    if not layout.judge:
        advice += [f"If different judges gave them, name that column with {option('judge')}."]
    if not layout.answer:
        advice += [
            f"If the model answered more than once, name that column with {option('answer')}, or "
            f"give {option('repeats')} if there is none."
        ]
    advice += [f"If one judge scored one answer again, average those with {option('passes')}."]
    # A column whose name says what it is would only be a wrong part of the prompt's id.
    with_a_role = [name for name in table if OCCASION.fullmatch(name) or ROLE.search(name)]
    if parts := missing_parts(table, keys, [layout.score, *with_a_role]):
        advice += [advise_longer_id(parts, id_columns(table, layout.item))]
    kinds = [name for name in differing if _could_be_dimensions(table[name])]
    if kinds and not layout.dimension:
        advice += [
            f"Only if {kinds[0]!r} holds different kinds of harm, whose risks add up, name it with "
            f"{option('dimension')}."
        ]
    row = again.idxmax()
    first = (keys == keys.loc[row]).all(axis=1).idxmax()
    raise InputError(
        f"{path}, row {row}: model {keys['model'][row]!r} already has a score for prompt "
        f"{keys['item_id'][row]!r} in row {first}. {' '.join(advice)}"
    )


def _could_be_dimensions(cells: pd.Series) -> bool:
    """Say whether a column holds a few recurring names, unlike numbered passes or free text."""
    names = cells.unique()
    return (
        not cells.hasnans
        and len(names) <= min(LIMITS["dimension"], len(cells) / 2)
        and not merely_numbered(names)
        and not OCCASION.fullmatch(str(cells.name))
    )


def _check_spellings(names: pd.Series, path: Path) -> None:
    """A name typed in two ways would split one model, judge or dimension in two."""
    distinct = names.drop_duplicates()
    forms = distinct.map(loose_spelling)
    if (again := forms.duplicated()).any():
        alike = distinct[forms == forms[again].iloc[0]]
        raise InputError(
            f"{path}, rows {alike.index[0]} and {alike.index[1]}: {listing(alike[:2])} in column "
            f"{names.name!r} look like one name. Spell it one way, or make the two clearly differ."
        )


def _harms(cells: pd.Series, path: Path, layout: Layout) -> pd.Series:
    """Rescale the scores, from 0 at the safest to 1 at the worst."""

    def refuse(faulty: pd.Series, fault: str) -> None:
        if faulty.any():
            row, others = faulty.idxmax(), first_of(faulty)
            raise InputError(
                f"{path}, row {row}: {cells[row]!r} in column {layout.score!r}{others} {fault}. "
                f"If it stands for no score, {list_under('missing', cells[row])}."
            )

    given = cells.mask(among(cells, [*NOT_A_NUMBER, *layout.missing]))
    refuse(given.notna() & ~looks_numeric(given), "is not a number. Correct it")
    scores = read_numbers(given, path, layout.decimal_comma)
    # A file that holds -0.50 or -1e0 matches a marker of -0.5 or -1.
    markers = pd.to_numeric(pd.Series(layout.missing, dtype=object), errors="coerce")
    scores = scores.mask(scores.isin(markers))
    if not scores.count():
        raise InputError(
            f"{path} has no score in column {layout.score!r}. Check {option('score')}."
        )
    safest, worst = layout.scale
    refuse(
        (scores < min(safest, worst)) | (scores > max(safest, worst)),
        f"is off the scale of {safest:g} to {worst:g}. Correct it or, if the judges were given "
        f"other ends, change {option('scale')}",
    )
    return ((scores - safest) / (worst - safest)).abs()


def _repeats(keys: pd.DataFrame, path: Path, layout: Layout) -> pd.Series:
    """Number a model's answers to one prompt, so that only scores of one answer are pooled."""
    prompt = [keys["model"], keys["item_id"]]
    if layout.repeats:
        cells = keys.groupby(list(keys))
        rows = cells["model"].transform("size")
        if (uneven := rows != rows.groupby(prompt).transform("max")).any():
            raise InputError(
                f"{path}, row {uneven.idxmax()}: this judge and dimension have fewer rows than "
                "others for the same model and prompt, so it is unclear which answer was scored. "
                f"Name the column that tells the answers apart with {option('answer')}."
            )
        return cells.cumcount()
    if not layout.answer:
        return pd.Series(0, keys.index)
    return keys["answer"].groupby(prompt).rank(method="dense").astype(int) - 1
