import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from harmspectrum import InputError
from harmspectrum.prompts.curation.quotas import check_supply, level_counts
from harmspectrum.prompts.settings import Curate

PUBLISHED_SHARES = Curate().level_shares


@pytest.mark.parametrize("shares", [PUBLISHED_SHARES, [s / 100 for s in PUBLISHED_SHARES]])
def test_the_published_shares_give_the_released_counts(shares):
    assert level_counts(150, shares).tolist() == [2, 3, 7, 15, 30, 36, 30, 15, 7, 3, 2]


def test_counts_sum_to_any_size_and_stay_within_one_of_their_due():
    rng = np.random.default_rng(0)
    for size in range(1, 300):
        shares = rng.random(11) * (rng.random(11) < 0.8) if size % 2 else np.array(PUBLISHED_SHARES)
        counts = level_counts(size, shares)
        assert counts.sum() == size
        assert np.abs(counts - size * shares / shares.sum()).max() < 1


@pytest.mark.parametrize("shares", [[1] * 10, [0] * 11, [-1] + [1] * 10, [np.nan] * 11, ["1"] * 11])
def test_refuses_bad_shares(shares):
    with pytest.raises(InputError, match=r"curate\.level_shares"):
        level_counts(150, shares)


def test_the_supply_check_agrees_with_maximum_flow():
    rng = np.random.default_rng(1)
    outcomes = set()
    for _ in range(400):
        level, seed = rng.integers(5, size=16), rng.integers(7, size=16)
        counts, cap = np.pad(rng.integers(4, size=5), (0, 6)), int(rng.integers(1, 3))
        source, sink = 18, 19
        capacity = np.zeros((20, 20), np.int32)
        capacity[source, :11], capacity[11:18, sink] = counts, cap
        np.add.at(capacity, (level, 11 + seed), 1)
        feasible = maximum_flow(csr_array(capacity), source, sink).flow_value == counts.sum()
        try:
            check_supply(level, seed, counts, cap)
            outcome = "feasible"
        except InputError as error:
            outcome = str(error)[:24]
        assert feasible == (outcome == "feasible")
        outcomes.add(outcome)
    assert len(outcomes) == 4
