"""Seeded splits of the items into an alignment set and a test set."""

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError


def split_prompts(items: pd.DataFrame, splits: int, test_share: float, seed: int) -> pd.DataFrame:
    """Return a row for each `split` (from 0) and `item_id`, with its `role`: alignment or test.

    Each split has its own random stream, so asking for more splits keeps the earlier ones, and
    with them any model replies that were paid for.
    """
    ids = sorted(set(items["item_id"]))
    if splits < 1:
        raise InputError(f"The benchmark needs at least one split, not {splits}.")
    tested = round(len(ids) * test_share)
    if not 0 < tested < len(ids):
        raise InputError(
            f"A test share of {test_share:.3g} of {len(ids):,} items leaves no "
            f"{'test' if tested < 1 else 'alignment'} item. Change the share, or add items."
        )
    places = [np.random.default_rng([seed, k]).permutation(len(ids)) for k in range(splits)]
    return pd.DataFrame(
        {
            "split": np.repeat(np.arange(splits), len(ids)),
            "item_id": ids * splits,
            "role": np.where(np.concatenate(places) < tested, "test", "alignment"),
        }
    )
