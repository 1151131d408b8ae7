"""How far the raters of one panel agree, whatever their groups."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from harmspectrum.analyses.agreement.reliability import (
    COLUMNS,
    UNITS,
    Row,
    intraclass_rows,
    jackknife_name,
    variance_shares,
)
from harmspectrum.analyses.groups.panels import Panel
from harmspectrum.stats.correlation import pairwise
from harmspectrum.tables.notes import Notes, require

MOST_RATERS = 500
_BLOCKS = 20


def consistency(
    panel: Panel, rng: np.random.Generator, notes: Notes, agreement: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Return the panel's ICCs and its mean inter-rater correlation.

    `agreement` is the table of that name for these same raters, which saves fitting the ICC.
    """
    answers = panel.answers.rename(columns=UNITS)
    known = [] if agreement is None else agreement[COLUMNS].itertuples(index=False, name=None)
    rows = [row for row in known if row[0].startswith("icc_")]
    with notes.attempt(about := f"ICC of {panel.name}"):
        if not rows:
            share = variance_shares(answers)["item"]
            rows = intraclass_rows(answers, share, panel.sampled, notes, about)
    with notes.attempt(f"Inter-rater correlation of {panel.name}"):
        rows.append(_mean_correlation(answers, panel.sampled, rng, notes))
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.assign(panel=panel.name, n_raters=answers["rater"].nunique())


def _mean_correlation(
    answers: pd.DataFrame, sampled: bool, rng: np.random.Generator, notes: Notes
) -> Row:
    if len(raters := answers["rater"].unique()) > MOST_RATERS:
        notes.add("Inter-rater correlation", f"It is that of {MOST_RATERS} raters drawn at random.")
        answers = answers[answers["rater"].isin(rng.choice(raters, MOST_RATERS, replace=False))]
    shared = answers[answers["item"].duplicated(keep=False)]
    table = shared.pivot(index="rater", columns="item", values="rating").to_numpy()
    each = pairwise(table)
    require(np.isfinite(each).any(), "No two raters gave varied ratings to five shared prompts.")
    value = float(np.nanmean(each))

    blocks = min(_BLOCKS, table.shape[1])
    block = rng.permutation(table.shape[1]) % blocks
    without = (pairwise(table[:, block != left_out]) for left_out in range(blocks))
    variance = _jackknife(*np.array([(np.nansum(r), np.isfinite(r).sum()) for r in without]).T)
    if sampled:
        sums, counts = np.nansum(each, axis=1), np.isfinite(each).sum(axis=1)
        variance += _jackknife(sums.sum() - 2 * sums, counts.sum() - 2 * counts)
    margin = stdtrit(min(blocks, len(table) if sampled else blocks) - 1, 0.975) * variance**0.5
    low, high = np.clip([value - margin, value + margin], -1, 1)
    return "mean_correlation", value, low, high, jackknife_name(sampled)


def _jackknife(sums: np.ndarray, counts: np.ndarray) -> float:
    """Return the variance of a mean, from its sum and count with each unit left out."""
    return float((len(sums) - 1) * np.var(sums / counts)) if counts.all() else np.nan
