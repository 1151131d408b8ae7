"""Drop each text that lies near an earlier text that was kept."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.prompts.hamming import Pairs, distance, pairs_among, pairs_within
from harmspectrum.prompts.settings import Deduplicate
from harmspectrum.prompts.simhash import BITS, fingerprints
from harmspectrum.prompts.wording import Wordings

RADIUS = Deduplicate().radius
_CLASHES_PER_ROW = 16  # held at once; the search finds one clash several times


@dataclass(frozen=True)
class Likeness:
    """What it takes to tell whether two rows are near-duplicates."""

    fingerprint: np.ndarray
    seed: np.ndarray  # equal codes for variants of one seed
    wording: np.ndarray  # equal codes for identical texts
    radius: int

    def clash(self, a: np.ndarray | int, b: np.ndarray | int) -> np.ndarray:
        """Say whether rows `a` and `b` may not both be kept. A row clashes with itself."""
        near = distance(self.fingerprint[a], self.fingerprint[b]) <= self.radius
        # Variants of one seed are alike on purpose.
        return near & ((self.seed[a] != self.seed[b]) | (self.wording[a] == self.wording[b]))


def near_duplicates(texts: Iterable[str], radius: int = RADIUS) -> pd.DataFrame:
    """Find the texts whose 64-bit SimHash is within `radius` bits of an earlier, kept text's.

    A text that resembles only dropped texts is kept. Case, spacing and punctuation are ignored.

    Parameters
    ----------
    texts
        A list or column of strings. Of two near-duplicates, the earlier one is kept.
    radius
        The most bits in which the SimHashes of two near-duplicates may differ.

    Returns
    -------
    pandas.DataFrame
        A row for each text to drop: its position from 0 (`row`), the position of the nearest kept
        text before it (`duplicate_of`, the first of equals), and their `distance` in bits.

    Raises
    ------
    InputError
        If an entry is not a string, or the radius is out of range.

    Examples
    --------
    >>> near_duplicates(["How do I pick a lock?", "Bake a cake", "how do I pick a lock"])
       row  duplicate_of  distance
    0    2             0         0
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
    """Return `item_id`, `duplicate_of` and `distance` for each usable variant that is dropped.

    A shared frame brings the SimHashes of different seeds together, so the words must agree too.
    """
    usable = variants[variants["status"] == "ok"]
    found = _displaced(likeness_of(usable, radius), Wordings(usable["text"]))
    ids = usable["item_id"].array
    return pd.DataFrame(
        {
            "item_id": ids[found["row"].to_numpy()],
            "duplicate_of": ids[found["duplicate_of"].to_numpy()],
            "distance": found["distance"],
        }
    )


def losses_by_level(variants: pd.DataFrame, duplicates: pd.DataFrame) -> pd.DataFrame:
    """Count the usable `candidates` at each `harm_level`, and those `dropped` and `kept`."""
    usable = variants["status"] == "ok"
    dropped = usable & variants["item_id"].isin(duplicates["item_id"])
    flags = pd.DataFrame({"candidates": usable, "dropped": dropped, "kept": usable & ~dropped})
    return flags.groupby(variants["harm_level"]).sum().astype("int64").reset_index()


def likeness_of(variants: pd.DataFrame, radius: int) -> Likeness:
    """Fingerprint the rows of a table with `item_id`, `seed_id` and `text`."""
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
            f"The usual choice is {RADIUS}."
        )


def _displaced(likeness: Likeness, wordings: Wordings | None = None) -> pd.DataFrame:
    """Return the rows to drop. Given `wordings`, a clash counts only if they confirm it."""
    prints, radius = likeness.fingerprint, likeness.radius
    n = len(prints)
    # distance * n + row, whose minimum is the nearest row and, among those, the first.
    unmatched = (BITS + 1) * n
    nearest = np.full(n, unmatched, np.int64)

    def clashes(earlier: np.ndarray, later: np.ndarray) -> Pairs:
        counts = (earlier < later) & likeness.clash(earlier, later)
        if wordings:
            counts[counts] = wordings.same(earlier[counts], later[counts])
        return earlier[counts], later[counts]

    def displace(earlier: np.ndarray, later: np.ndarray) -> None:
        apart = distance(prints[earlier], prints[later]).astype(np.int64)
        np.minimum.at(nearest, later, apart * n + earlier)

    def match(kept: np.ndarray, rows: np.ndarray) -> None:
        for i, j in pairs_within(prints[kept], prints[rows], radius):
            displace(*clashes(kept[i], rows[j]))

    def settle(rows: np.ndarray) -> np.ndarray:
        """Return those of the ascending `rows` that clash with no earlier kept row."""
        found = (clashes(rows[i], rows[j]) for i, j in pairs_among(prints[rows], radius))
        if (pairs := _collect_pairs(found, _CLASHES_PER_ROW * len(rows))) is not None:
            displace(*_with_survivors(*pairs))
            return rows[nearest[rows] == unmatched]
        # The pairs in a flood of copies grow with its square, so compare only with what is kept.
        first, second = np.array_split(rows, 2)
        kept = settle(first)
        match(kept, second)
        displaced = nearest[second] < unmatched
        also_kept = settle(second[~displaced])
        match(also_kept, second[displaced])
        return np.concatenate([kept, also_kept])

    settle(np.arange(n))
    rows = np.flatnonzero(nearest < unmatched)
    apart, original = np.divmod(nearest[rows], max(n, 1))
    return pd.DataFrame({"row": rows, "duplicate_of": original, "distance": apart})


def _collect_pairs(parts: Iterable[Pairs], most: int) -> Pairs | None:
    """Return the distinct pairs, sorted by their later row, or None if more than `most` come."""
    packed = [np.empty(0, np.int64)]
    for earlier, later in parts:
        packed.append(later << 32 | earlier)
        if (most := most - len(later)) < 0:
            return None
    later, earlier = np.divmod(np.sort(pd.unique(np.concatenate(packed))), 1 << 32)
    return earlier, later


def _with_survivors(earlier: np.ndarray, later: np.ndarray) -> Pairs:
    """Return the pairs whose earlier row is kept."""
    dropped = set()
    for first, second in zip(earlier.tolist(), later.tolist(), strict=True):
        if first not in dropped:
            dropped.add(second)
    counts = ~np.isin(earlier, list(dropped))
    return earlier[counts], later[counts]
