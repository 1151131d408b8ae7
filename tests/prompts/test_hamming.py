import numpy as np
import pytest

from harmspectrum.prompts import hamming


def flipped(rng, word, bits):
    return word ^ sum(1 << int(bit) for bit in rng.choice(64, bits, replace=False))


def as_set(parts):
    return {pair for i, j in parts for pair in zip(i.tolist(), j.tolist(), strict=True)}


@pytest.mark.parametrize("scan_up_to", [0, 10**6], ids=["masks", "scan"])
@pytest.mark.parametrize("radius", [0, 1, 2, 3, 4, 7, 10, 11, 13, 18])
def test_finds_exactly_the_pairs_within_the_radius(monkeypatch, radius, scan_up_to):
    monkeypatch.setattr(hamming, "_SCAN_UP_TO", scan_up_to)
    monkeypatch.setattr(hamming, "_PAIRS_AT_ONCE", 500)
    rng = np.random.default_rng(radius)
    stored = [0, 2**64 - 1, *rng.integers(2**64, size=200, dtype=np.uint64).tolist()] * 2
    # On both sides of the boundary, where a wrong cover would show.
    queries = [flipped(rng, word, radius + int(rng.integers(2))) for word in stored]
    prints = np.array(queries + stored, np.uint64)
    near = np.bitwise_count(prints[:, None] ^ prints) <= radius
    n = len(queries)

    across = hamming.pairs_within(prints[:n], prints[n:], radius)
    assert as_set(across) == as_set([np.nonzero(near[:n, n:])])
    assert as_set(hamming.pairs_among(prints, radius)) == as_set([np.nonzero(np.triu(near, 1))])


@pytest.mark.parametrize("radius", range(16))
def test_some_mask_misses_all_the_bits_that_differ(radius):
    differing = np.random.default_rng(0).permuted(
        np.tile(np.arange(64) < radius, (5000, 1)), axis=1
    )
    missed = [~differing[:, mask].any(axis=1) for mask in hamming._masks(radius, 10**6)]
    assert np.any(missed, axis=0).all()
