"""Joining the parts of a result, of which any or all may be empty."""

from collections.abc import Iterable

import pandas as pd


def stack(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    filled = [table for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
