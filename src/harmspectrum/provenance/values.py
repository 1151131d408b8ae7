"""How the values of two tables differ."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from harmspectrum.errors import counted, listing
from harmspectrum.provenance.terminal import shown


def differences(a: pd.DataFrame, b: pd.DataFrame, key: Sequence[str]) -> list[str]:
    """Return a sentence for each kind of difference. Rows pair up by `key`, or else by place."""
    found = []
    for side, own, other in [("A", a, b), ("B", b, a)]:
        if extra := [name for name in own.columns if name not in other.columns]:
            found.append(f"Columns only in {side}: {listing(extra, 6)}.")
    shared = [name for name in a.columns if name in b.columns]
    if retyped := [name for name in shared if a[name].dtype != b[name].dtype]:
        found.append(f"Columns of another type: {listing(retyped, 6)}.")
    usable = all(name in shared and name not in retyped for name in key)
    key = (
        list(key)
        if key and usable and not _has_duplicates(a, key) and not _has_duplicates(b, key)
        else []
    )

    in_a, in_b = _pairs(a, b, key)
    if len(in_a) < max(len(a), len(b)):
        only_a, only_b = len(a) - len(in_a), len(b) - len(in_b)
        found.append(f"{counted(only_a, 'row')} only in A and {only_b:,} only in B.")
    a, b = (each[shared].iloc[rows].reset_index(drop=True) for each, rows in [(a, in_a), (b, in_b)])
    unequal = pd.DataFrame({name: _unequal(a[name], b[name]) for name in shared}, dtype=bool)
    counts = unequal.sum().sort_values(ascending=False, kind="stable")
    if len(counts := counts[counts > 0]):
        named = ", ".join(f"{name} ({n:,})" for name, n in counts.head(6).items())
        more = f" and {len(counts) - 6:,} more columns" if len(counts) > 6 else ""
        found.append(
            f"Values differ in {unequal.any(axis='columns').sum():,} of {counted(len(a), 'row')} "
            f"{'in both' if key else 'paired by place'}: {named}{more}."
        )
        found += _largest_gap(a, b, list(counts.index), key)
    if not found and (in_a != in_b).any():
        found.append("The same rows, in another order.")
    return found


def _has_duplicates(table: pd.DataFrame, key: Sequence[str]) -> bool:
    return bool(table.duplicated(list(key)).any())


def _pairs(a: pd.DataFrame, b: pd.DataFrame, key: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions, in each table, of the rows that both have."""
    if not key:
        return np.arange(min(len(a), len(b))), np.arange(min(len(a), len(b)))
    left, right = (each[list(key)].assign(_place=np.arange(len(each))) for each in (a, b))
    both = left.merge(right, on=list(key))
    return both["_place_x"].to_numpy(), both["_place_y"].to_numpy()


def _unequal(a: pd.Series, b: pd.Series) -> pd.Series:
    """Mark the values that differ. Two nulls count as equal."""
    null_a, null_b = a.isna(), b.isna()
    if not (is_numeric_dtype(a) and is_numeric_dtype(b)):
        a, b = a.astype(str), b.astype(str)
    return (null_a != null_b) | ((a != b).fillna(False).astype(bool) & ~null_a & ~null_b)


def _largest_gap(
    a: pd.DataFrame, b: pd.DataFrame, columns: list[str], key: Sequence[str]
) -> list[str]:
    gaps = []
    for name in columns:
        if all(is_numeric_dtype(each[name]) and not is_bool_dtype(each[name]) for each in (a, b)):
            gap = (a[name].astype(float) - b[name].astype(float)).abs()
            if gap.max() > 0:
                gaps.append((gap.max(), name, gap.idxmax()))
    if not gaps:
        return []
    size, name, row = max(gaps, key=lambda gap: gap[0])
    place = ", ".join(f"{part} {shown(a.at[row, part], 40)}" for part in key) or f"row {row + 1:,}"
    return [
        f"Largest gap: {size:.3g} in {name}, at {place}: "
        f"{a.at[row, name]} in A, {b.at[row, name]} in B."
    ]
