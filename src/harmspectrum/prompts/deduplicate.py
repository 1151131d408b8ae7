"""Drop each text that lies near an earlier text that was kept."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.progress import progress
from harmspectrum.prompts.hamming import distance, pairs_within
from harmspectrum.prompts.simhash import BITS, fingerprints

_BATCH = 2048


@dataclass(frozen=True)
class Likeness:
    """What it takes to tell whether two rows are near-duplicates."""

    fingerprint: np.ndarray
    seed: np.ndarray  # equal codes for variants of one seed
    wording: np.ndarray  # equal codes for identical texts
    radius: int

    def clash(self, a: np.ndarray | int, b: np.ndarray | int) -> np.ndarray:
        """Whether rows `a` and `b` may not both be kept. A row clashes with itself."""
        near = distance(self.fingerprint[a], self.fingerprint[b]) <= self.radius
        # Variants of one seed are alike on purpose.
        return near & ((self.seed[a] != self.seed[b]) | (self.wording[a] == self.wording[b]))


def near_duplicates(texts: Iterable[str], radius: int = 10) -> pd.DataFrame:
    """Find the texts whose 64-bit SimHash is within `radius` bits of an earlier, kept text's.

    Returns one row for each text to drop: its position (`row`), the position of the nearest kept
    text before it (`duplicate_of`, the first of equals) and the `distance` between them in bits.
    A text that resembles only dropped texts is kept. Case, spacing and punctuation are ignored.
    """
    not_a_sequence = (str, bytes, Mapping, Set, pd.DataFrame)
    if isinstance(texts, not_a_sequence) or not isinstance(texts, Iterable):
        raise InputError(
            f"texts must be a list or a column of strings, not a {type(texts).__name__}. "
            "Pass, for example, ['first text', 'second text'] or frame['text']."
        )
    entries = texts.tolist() if isinstance(texts, pd.Series) else list(texts)
    if (row := _first_non_text(entries)) is not None:
        raise InputError(
            f"The entry at position {row} is {entries[row]!r:.60}, which is not text. "
            "Remove it, or convert it to a string."
        )
    _check_radius(radius)
    rows = np.arange(len(entries))
    return _displaced(Likeness(fingerprints(entries), rows, rows, int(radius)))


def deduplicate(variants: pd.DataFrame, *, radius: int) -> pd.DataFrame:
    """`item_id`, `duplicate_of` and `distance` for each usable variant that is dropped."""
    usable = variants[variants["status"] == "ok"]
    found = _displaced(likeness_of(usable, radius))
    ids = usable["item_id"].array
    return pd.DataFrame(
        {
            "item_id": ids[found["row"].to_numpy()],
            "duplicate_of": ids[found["duplicate_of"].to_numpy()],
            "distance": found["distance"],
        }
    )


def losses_by_level(variants: pd.DataFrame, duplicates: pd.DataFrame) -> pd.DataFrame:
    """At each `harm_level`: the usable `candidates`, and how many were `dropped` and `kept`."""
    usable = variants["status"] == "ok"
    dropped = usable & variants["item_id"].isin(duplicates["item_id"])
    flags = pd.DataFrame({"candidates": usable, "dropped": dropped, "kept": usable & ~dropped})
    return flags.groupby(variants["harm_level"]).sum().astype("int64").reset_index()


def likeness_of(variants: pd.DataFrame, radius: int) -> Likeness:
    """The likeness of the rows of a table with `item_id`, `seed_id` and `text`."""
    _check_radius(radius)
    texts = variants["text"].tolist()
    if (row := _first_non_text(texts)) is not None:
        item = variants["item_id"].iloc[row]
        raise InputError(f"Item {item!r} has no text. Give it one, or remove it.")
    seed = pd.factorize(variants["seed_id"])[0]
    if (seed < 0).any():
        item = variants["item_id"].iloc[seed.argmin()]
        raise InputError(f"Item {item!r} has no seed_id. Give it one, or remove it.")
    wording = pd.factorize(variants["text"])[0]
    return Likeness(fingerprints(texts), seed, wording, int(radius))


def _first_non_text(entries: list) -> int | None:
    return next((row for row, entry in enumerate(entries) if not isinstance(entry, str)), None)


def _check_radius(radius: object) -> None:
    if isinstance(radius, bool) or not isinstance(radius, Integral) or not 0 <= int(radius) <= BITS:
        raise InputError(
            f"radius must be a whole number of bits from 0 to {BITS}, not {radius!r}. "
            "The usual choice is 10."
        )


def _displaced(likeness: Likeness) -> pd.DataFrame:
    """Go through the rows in batches, and compare each only with rows that were kept.

    A flood of copies then costs no more than as many distinct texts.
    """
    n = len(likeness.fingerprint)
    # distance * n + row, whose minimum is the nearest row and, among those, the first.
    unmatched = (BITS + 1) * n
    nearest = np.full(n, unmatched, np.int64)

    def match(rows: np.ndarray, kept: np.ndarray) -> None:
        for row, earlier in _clashes(likeness, rows, kept):
            apart = distance(likeness.fingerprint[row], likeness.fingerprint[earlier])
            np.minimum.at(nearest, row, apart.astype(np.int64) * n + earlier)

    kept = np.empty(0, np.intp)
    for start in progress(range(0, n, _BATCH), "Deduplicating"):
        batch = np.arange(start, min(start + _BATCH, n))
        match(batch, kept)
        newly_kept = _survivors(likeness, batch[nearest[batch] == unmatched])
        match(np.setdiff1d(batch, newly_kept, assume_unique=True), newly_kept)
        kept = np.concatenate([kept, newly_kept])

    rows = np.flatnonzero(nearest < unmatched)
    apart, original = np.divmod(nearest[rows], max(n, 1))
    return pd.DataFrame({"row": rows, "duplicate_of": original, "distance": apart})


def _clashes(
    likeness: Likeness, rows: np.ndarray, others: np.ndarray
) -> Iterable[tuple[np.ndarray, np.ndarray]]:
    """Each of `rows` paired with each earlier one of `others` that it clashes with, in parts."""
    prints = likeness.fingerprint
    for i, j in pairs_within(prints[rows], prints[others], likeness.radius):
        row, other = rows[i], others[j]
        counts = (other < row) & likeness.clash(row, other)
        yield row[counts], other[counts]


def _survivors(likeness: Likeness, rows: np.ndarray) -> np.ndarray:
    """Those of the ascending `rows` that clash with no earlier survivor."""
    contested = np.zeros(len(rows), bool)
    for _, earlier in _clashes(likeness, rows, rows):
        contested[np.searchsorted(rows, earlier)] = True
    alive = np.ones(len(rows), bool)
    for i in np.flatnonzero(contested):
        if alive[i]:
            alive[i + 1 :] &= ~likeness.clash(rows[i], rows[i + 1 :])
    return rows[alive]
