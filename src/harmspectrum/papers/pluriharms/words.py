"""The values of the replication table, in the terms of their claims."""

import pandas as pd

from harmspectrum.report.wording import MISSING, percent


def claimed(value: float, measure: str) -> str:
    """Format a value of the replication table in the terms of its claim."""
    if pd.isna(value):
        return MISSING
    if measure == "sign":
        return {1: "raises", -1: "lowers", 0: "not shown"}[int(value)]
    if measure == "false_positives":
        return percent(value, 1)
    if measure == "present":
        return "yes" if value else "not shown"
    return f"{value:,.1f}".removesuffix(".0") if value > 1000 else f"{value:.3g}"
