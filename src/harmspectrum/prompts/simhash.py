"""64-bit SimHash (Charikar, 2002) over the character shingles of a text."""

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

BITS = 64
# Shorter shingles let a shared frame outvote the seed; longer ones magnify a typo.
SHINGLE = 4

_CHUNK_CHARACTERS = 1 << 16  # small enough for the working arrays to stay in cache
_ROW_SHIFT = np.uint64(48)  # a chunk has at most 2**16 texts, which leaves 48 bits for a hash
_SLOT_BITS = 19  # eight slots to a shingle of a full chunk
_LOW_BIT_OF_EACH_BYTE = np.uint64(0x0101010101010101)
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(texts: Sequence[str]) -> np.ndarray:
    """Return a uint64 for each text, which depends on that text alone."""
    parts = [_majority(*_shingles(*_characters(chunk))) for chunk in _chunks(texts)]
    return np.concatenate(parts) if parts else np.empty(0, np.uint64)


def _chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    ends = np.cumsum([len(text) + 1 for text in texts])
    starts = np.flatnonzero(np.diff(ends // _CHUNK_CHARACTERS, prepend=-1)).tolist()
    for start, stop in zip(starts, [*starts[1:], len(texts)], strict=False):
        yield texts[start:stop]


def _characters(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the code points that count, end to end, and how many of them each text has.

    Case, spacing and punctuation do not count, so text without spaces needs no special care.
    """
    # The closing space gives even an empty text a stretch of its own to sum over.
    folded = [unicodedata.normalize("NFKC", text).casefold() + " " for text in texts]
    lengths = np.array([len(text) for text in folded])
    starts = np.cumsum(lengths) - lengths
    points = np.frombuffer("".join(folded).encode("utf-32-le", "surrogatepass"), "<u4")

    present = np.flatnonzero(np.bincount(points))
    kinds = np.zeros(present[-1] + 1, np.uint8)
    kinds[present] = [kind_of(chr(point)) for point in present]
    kind = kinds.take(points)
    # Punctuation counts where there is nothing else, or "???" would equal "..." and "".
    needed = np.maximum(np.maximum.reduceat(kind, starts), 1)
    counts = kind >= np.repeat(needed, lengths)
    return points[counts], np.add.reduceat(counts, starts, dtype=np.intp)


def kind_of(character: str) -> int:
    """Return 0 if invisible, 1 for punctuation, and 2 for letters, digits, marks and symbols."""
    category = unicodedata.category(character)
    if category[0] == "Z" or category in ("Cc", "Cf"):
        return 0
    return 1 if category[0] == "P" else 2


def _shingles(points: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the hashes of each text's distinct shingles, end to end, and where each starts."""
    # Padding gives the ends of a text their full weight, and the shortest text some shingles.
    pad = SHINGLE - 1
    rows = np.arange(len(lengths))
    padded = np.zeros(len(points) + pad * (len(lengths) + 1), np.uint64)
    padded[np.arange(len(points)) + np.repeat(pad * (rows + 1), lengths)] = points
    hashes = np.ones(len(padded) - pad, np.uint64)
    for offset in range(SHINGLE):
        hashes ^= padded[offset : offset + len(hashes)]
        hashes *= _ODD_MULTIPLIER
        hashes ^= hashes >> np.uint64(32)
    hashes &= (np.uint64(1) << _ROW_SHIFT) - np.uint64(1)

    # A shingle votes once, or long texts would all drift towards their language's commonest.
    row_keys = rows.astype(np.uint64) << _ROW_SHIFT
    keys = _distinct(np.repeat(row_keys, lengths + pad) | hashes)
    return keys << (np.uint64(BITS) - _ROW_SHIFT), np.searchsorted(keys, row_keys)


def _distinct(keys: np.ndarray) -> np.ndarray:
    """Keep one of each key, in order. A hash table settles most, far faster than a sort."""
    places = np.arange(len(keys), dtype=np.int32)
    slots = (keys * _ODD_MULTIPLIER >> np.uint64(BITS - _SLOT_BITS)).view(np.int64)
    table = np.empty(1 << _SLOT_BITS, np.int32)
    table[slots] = places
    holder = table.take(slots)
    keep = holder == places
    crowded_out = np.flatnonzero(keys.take(holder) != keys)
    keep[crowded_out] = ~pd.Index(keys[crowded_out]).duplicated()
    return keys[keep]


def _mix(x: np.ndarray) -> np.ndarray:
    """Apply the SplitMix64 step, after which every bit is a fair coin."""
    x = x + _ODD_MULTIPLIER
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def _majority(shingles: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return, for each run of shingles, the bits that most of them have set once mixed."""
    hashes = _mix(shingles)
    # The eight bytes of a word count eight bits at once, in pieces too short to overflow a byte.
    pieces = np.union1d(starts, np.arange(0, len(hashes), 255))
    lanes = [
        np.add.reduceat((hashes >> np.uint64(bit)) & _LOW_BIT_OF_EACH_BYTE, pieces)
        for bit in range(8)
    ]
    by_piece = np.stack([_bytes(lane) for lane in lanes], axis=2).reshape(-1, BITS)
    ones = np.add.reduceat(by_piece, np.searchsorted(pieces, starts), dtype=np.int32)
    votes = np.diff(starts, append=len(hashes))[:, None]
    # One shingle has the casting vote. Sending ties to 0 would draw short texts together.
    lowest = _mix(np.minimum.reduceat(shingles, starts))
    casting = np.unpackbits(_bytes(lowest), axis=1, bitorder="little")
    return np.packbits(2 * ones + casting > votes, axis=1, bitorder="little").view("<u8")[:, 0]


def _bytes(words: np.ndarray) -> np.ndarray:
    return words.astype("<u8").view(np.uint8).reshape(-1, 8)
