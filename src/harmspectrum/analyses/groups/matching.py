"""Personas that differ in one attribute alone, since the others are seldom spread evenly."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from harmspectrum.analyses.groups.panels import Grouped, Panel


def compared(
    panel: Panel, members: pd.Series, others: Mapping[str, pd.Series], items: pd.Index | None = None
) -> Grouped:
    """Keep only the matched answers, if the raters are personas and two prompts have them.

    A match is one prompt, judged under every group with the `others` attributes held fixed.
    """
    if not panel.personas:
        return Grouped.of(panel, members, items)
    rows = panel.answers[panel.answers["rater_id"].isin(members.index)]
    rows = rows if items is None else rows[rows["item_id"].isin(items)]
    attributes = pd.DataFrame({"": 0, **others}, index=members.index)
    stratum = attributes.groupby(list(attributes), dropna=False, observed=True).ngroup()
    group = members[rows["rater_id"]].cat.remove_unused_categories()
    k = len(group.cat.categories)
    # Numbered so that each stratum's groups are consecutive raters.
    rows = rows.assign(rater_id=rows["rater_id"].map(stratum) * k + group.cat.codes.to_numpy(int))
    cells = rows.groupby(["rater_id", "item_id"], as_index=False)[["rating", "unsafe"]].mean()
    cells = cells[cells.groupby([cells["rater_id"] // k, "item_id"]).transform("size") == k]
    if cells["item_id"].nunique() < 2:
        return Grouped.of(panel, members, items)
    ids = cells["rater_id"].unique()
    groups = pd.Series(pd.Categorical.from_codes(ids % k, group.cat.categories), ids)
    return replace(Grouped.of(replace(panel, answers=cells), groups), matched=True)
