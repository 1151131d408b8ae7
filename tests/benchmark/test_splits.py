import pandas as pd
import pytest
from synthetic import make_splits

from harmspectrum.errors import InputError

IDS = [f"p{k}" for k in range(150)]


def test_each_split_tests_a_different_third():
    splits = make_splits(IDS, seed=0)
    counts = splits.groupby(["split", "role"]).size().unstack()
    assert counts.to_dict("list") == {"alignment": [100] * 20, "test": [50] * 20}
    assert splits[splits["role"] == "test"].groupby("split")["item_id"].agg(tuple).nunique() == 20


def test_a_split_depends_on_the_seed_but_not_on_the_count_or_the_order():
    few = make_splits(IDS[::-1], splits=3, seed=4)
    pd.testing.assert_frame_equal(few, make_splits(IDS, seed=4).head(450))
    assert not few.equals(make_splits(IDS, splits=3, seed=5))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test_share": 0.001}, "no test item"),
        ({"test_share": 1}, "no alignment item"),
        ({"splits": 0}, "at least one split"),
    ],
)
def test_an_empty_side_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        make_splits(IDS, seed=0, **options)
