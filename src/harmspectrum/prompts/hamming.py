"""Exact search for fingerprints within a Hamming radius, by covering masks (Pagh, 2016).

Cut the bits into parts, and give part k a number d_k, with sum(d_k) > r. Fingerprints that differ
in at most r bits then differ in fewer than d_k bits of some part. Give each bit of that part a
vector of d_k bits, and for each non-zero vector u take the mask of the bits whose vector has an odd
product with u. Fewer than d_k vectors are all orthogonal to some u, so the two fingerprints agree
under its mask, and sorting brings them together. A radius of 10 takes 94 sorts.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

Pairs = tuple[np.ndarray, np.ndarray]
Mask = list[int]  # the positions of its bits

_PAIRS_AT_ONCE = 1 << 16  # bounds the memory, however many pairs match
_SCAN_UP_TO = 1000  # fingerprints; so few are not worth sorting
_MOST_COLLISIONS = 0.15  # for each pair; beyond this, comparing all pairs is as quick
_KEY_BITS = 16  # NumPy sorts these by radix, ten times as fast as whole words


def distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Count the bits in which two uint64 differ."""
    return np.bitwise_count(a ^ b)


def pairs_among(prints: np.ndarray, radius: int) -> Iterator[Pairs]:
    """Yield every pair i < j of `prints` within the radius, in batches and perhaps repeatedly."""
    for keys, order in _sortings(prints, _masks(radius, len(prints))):
        # Each fingerprint meets those that follow it in its run of equal keys.
        shared = np.flatnonzero(keys[:-1] == keys[1:])
        last = np.flatnonzero(np.diff(shared, append=-1) != 1)
        stops = np.repeat(shared[last] + 2, np.diff(last, prepend=-1))
        in_order = prints.take(order)
        for i, j in _near(in_order.take(shared), in_order, shared + 1, stops, radius):
            yield order[shared[i]], order[j]


def pairs_within(queries: np.ndarray, stored: np.ndarray, radius: int) -> Iterator[Pairs]:
    """Yield every (i, j) with distance(queries[i], stored[j]) <= radius, in the same way."""
    masks = _masks(radius, min(len(queries), len(stored)))
    for (wanted, asking), (keys, order) in zip(
        _sortings(queries, masks), _sortings(stored, masks), strict=True
    ):
        starts, stops = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, "right")
        for i, j in _near(queries.take(asking), stored.take(order), starts, stops, radius):
            yield asking[i], order[j]


def _masks(radius: int, n: int) -> list[Mask]:
    """Choose the cover under which the fewest pairs collide. Under the empty mask, all do."""
    # A part of at most 32 bits has no use for a vector of more than 6.
    covers = [_cover(radius, parts) for parts in (2, 3, 4) if radius < 6 * parts]
    useful = [cover for cover in covers if _collisions(cover) < _MOST_COLLISIONS]
    return min(useful, key=_collisions) if useful and n > _SCAN_UP_TO else [[]]


def _collisions(masks: list[Mask]) -> float:
    return sum(0.5 ** len(mask) for mask in masks)


@cache
def _cover(radius: int, parts: int) -> list[Mask]:
    # Bit b has the vector 2b + 1. That is a Reed-Muller code, whose masks hold half of the bits.
    width = 64 // parts
    return [
        [part * width + b for b in range(width) if (u & (2 * b + 1)).bit_count() % 2][:_KEY_BITS]
        for part in range(parts)
        for u in range(1, 2 ** ((radius + 1 + part) // parts))
    ]


def _sortings(prints: np.ndarray, masks: list[Mask]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, for each mask, the masked fingerprints in a stable order, and their rows."""
    octets = prints.astype("<u8").view(np.uint8).reshape(-1, 8).T.copy()
    bits = [octet >> bit & 1 for octet in octets for bit in range(8)]
    for mask in masks:
        keys = np.zeros(len(prints), np.uint16)
        for position in mask:
            keys <<= 1
            keys |= bits[position]
        order = np.argsort(keys, kind="stable")
        yield keys.take(order), order


def _near(
    queries: np.ndarray, stored: np.ndarray, starts: np.ndarray, stops: np.ndarray, radius: int
) -> Iterator[Pairs]:
    """Yield the (i, j) within the radius, for j in range(starts[i], stops[i])."""
    sizes = stops - starts
    ends = np.cumsum(sizes)
    offsets = stops - ends  # from a pair's place among all the pairs to its j
    cuts = np.searchsorted(ends, np.arange(0, sizes.sum(), _PAIRS_AT_ONCE), "right")
    for first, stop in pairwise([*np.unique(cuts), len(queries)]):
        i = np.repeat(np.arange(first, stop), sizes[first:stop])
        j = offsets.take(i) + np.arange(ends[stop - 1] - len(i), ends[stop - 1])
        hits = np.flatnonzero(distance(queries.take(i), stored.take(j)) <= radius)
        yield i[hits], j[hits]
