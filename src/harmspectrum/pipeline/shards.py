"""Cutting a stage's rows into shards, and joining their tables into what one job would write."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from harmspectrum.pipeline.job import write_table
from harmspectrum.tables import parquet


def part(rows: pd.DataFrame, shard: str) -> pd.DataFrame:
    """Return the rows of a shard such as "2-of-5". With more shards than rows, some are empty."""
    k, n = map(int, shard.split("-of-"))
    return rows.iloc[(k - 1) * len(rows) // n : k * len(rows) // n]


def gather(name: str, shards: Sequence[Path], target: Path) -> int:
    """Join the shards into one table, and return its number of rows.

    Every shard reads the whole of its inputs, so any shard's provenance is that of the whole.
    """
    parts = [parquet.read(path) for path in shards]
    table = pd.concat([*filter(len, parts)] or parts[:1], ignore_index=True)
    if name in ("raters", "codebook"):  # every shard has them all
        table = table.drop_duplicates()
    if name == "ratings":
        table = table.iloc[pd.factorize(table["rater_id"])[0].argsort(kind="stable")]
    write_table(table, target, name, parquet.read_provenance(shards[0]))
    return len(table)
