"""Exact search for fingerprints within a Hamming radius, by multi-index hashing.

If two fingerprints differ in at most r bits, and the four 16-bit blocks are given radii r_k with
sum(r_k + 1) > r, then some block k differs in at most r_k bits (Norouzi et al., 2012).
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

Pairs = tuple[np.ndarray, np.ndarray]

_BLOCKS = 4
_KEYS = 1 << 16
_PAIRS_AT_ONCE = 1 << 16  # bounds the memory, however many pairs match
_COMPARISONS_PER_PROBE = 16  # what a look-up in the index costs


def distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The number of bits in which two uint64 differ."""
    return np.bitwise_count(a ^ b)


def pairs_within(queries: np.ndarray, stored: np.ndarray, radius: int) -> Iterator[Pairs]:
    """Every (i, j) with distance(queries[i], stored[j]) <= radius, in parts, and maybe twice."""
    flips = [_flips((radius - block) // _BLOCKS) for block in range(_BLOCKS)]
    if len(stored) <= _COMPARISONS_PER_PROBE * sum(map(len, flips)):
        yield from _scan(queries, stored, radius)
        return
    for block in range(min(_BLOCKS, radius + 1)):
        yield from _probe(queries, stored, radius, block, flips[block])


@cache
def _flips(most: int) -> np.ndarray:
    """The 16-bit masks with at most `most` bits set."""
    return np.flatnonzero(np.bitwise_count(np.arange(_KEYS)).astype(int) <= most)


def _scan(queries: np.ndarray, stored: np.ndarray, radius: int) -> Iterator[Pairs]:
    width = max(1, len(stored))
    step = max(1, _PAIRS_AT_ONCE // width)
    for start in range(0, len(queries), step):
        near = distance(queries[start : start + step, None], stored) <= radius
        i, j = np.divmod(np.flatnonzero(near), width)
        yield start + i, j


def _probe(
    queries: np.ndarray, stored: np.ndarray, radius: int, block: int, flips: np.ndarray
) -> Iterator[Pairs]:
    """The pairs within the radius whose `block` differs by one of `flips`."""
    keys = _block(stored, block)
    order = np.argsort(keys, kind="stable")
    in_buckets = stored[order]
    bucket_size = np.bincount(keys, minlength=_KEYS)
    bucket_end = np.cumsum(bucket_size)

    probes = _block(queries, block)[:, None] ^ flips
    sizes = bucket_size.take(probes)
    found = sizes.sum(axis=1)
    starts = np.flatnonzero(np.diff(np.cumsum(found) // _PAIRS_AT_ONCE, prepend=-1)).tolist()
    for start, stop in zip(starts, [*starts[1:], len(queries)], strict=False):
        part = slice(start, stop)
        places = _ranges(bucket_end.take(probes[part].ravel()), sizes[part].ravel())
        apart = distance(np.repeat(queries[part], found[part]), in_buckets.take(places))
        hits = np.flatnonzero(apart <= radius)
        yield start + np.searchsorted(np.cumsum(found[part]), hits, "right"), order[places[hits]]


def _block(words: np.ndarray, block: int) -> np.ndarray:
    return (words >> np.uint64(16 * block)).astype(np.uint16)


def _ranges(ends: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """range(end - size, end) for each end and size, joined. Beats `np.repeat` on tiny runs."""
    total = np.cumsum(sizes)
    run = np.cumsum(np.bincount(total)[:-1])
    return (ends - total).take(run) + np.arange(len(run))
