import numpy as np
import pytest

from harmspectrum.prompts import hamming


def flipped(rng, word, bits):
    return word ^ sum(1 << int(bit) for bit in rng.choice(64, bits, replace=False))


@pytest.mark.parametrize("probe_cost", [0, 10**6], ids=["index", "scan"])
@pytest.mark.parametrize("radius", [0, 1, 2, 3, 4, 7, 10, 11, 13, 18])
def test_finds_exactly_the_pairs_within_the_radius(monkeypatch, radius, probe_cost):
    monkeypatch.setattr(hamming, "_COMPARISONS_PER_PROBE", probe_cost)
    monkeypatch.setattr(hamming, "_PAIRS_AT_ONCE", 50)
    rng = np.random.default_rng(radius)
    stored = [0, 2**64 - 1, *rng.integers(2**64, size=200, dtype=np.uint64).tolist()] * 2
    # On both sides of the boundary, where a wrong block radius would show.
    queries = [flipped(rng, word, radius + int(rng.integers(2))) for word in stored]
    parts = hamming.pairs_within(np.array(queries, np.uint64), np.array(stored, np.uint64), radius)
    assert {pair for i, j in parts for pair in zip(i, j, strict=True)} == {
        (i, j)
        for i, a in enumerate(queries)
        for j, b in enumerate(stored)
        if (a ^ b).bit_count() <= radius
    }
