"""What the prompt explorer shows.

Every number is worked out here, so the page's script needs no rater's id and no single rating.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from harmspectrum.analyses.agreement.disagreement import BIN_COLUMNS, summarise_items
from harmspectrum.analyses.explorer.categories import categories
from harmspectrum.analyses.groups.panels import Panel, large_enough, memberships, panels
from harmspectrum.analyses.groups.settings import Pluralism
from harmspectrum.declarations.steps import STUDY
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.study import Study

# These bound the size of the page.
MOST_PROMPTS = 5_000
MOST_CELLS = 300_000  # a cell is one group's ratings of one prompt
MOST_CHARACTERS = 2_000
PEOPLE = {"human": "People", "simulated": "Simulated raters"}


@dataclass(frozen=True)
class Explorer:
    prompts: list[dict[str, Any]]  # from the most disagreement to the least
    # Each has a `label` and `groups`. A group has a `panel`, a `name` and `cells`: for each of
    # the prompts, either the raters, mean and SD, or None.
    traits: list[dict[str, Any]]
    n_prompts: int  # in the study
    category: str  # what a prompt's category is
    fewest: int | None  # people in a group that is shown; None if only models rated

    def values(self, key: str) -> list[Any]:
        return [prompt[key] for prompt in self.prompts if prompt[key] is not None]

    @property
    def categories(self) -> list[str]:
        names = {name for names in self.values("categories") for name in names}
        return sorted(names, key=lambda name: (name.casefold(), name))


def explore(results: StudyResults, labels: Labels) -> Explorer | None:
    """Return the explorer's data, or None for a study with no ratings."""
    tables = results.tables
    if not results.rated:
        return None
    study = Study(*(tables[name] for name in (*STUDY, "codebook") if name in tables))
    fewest = results.settings.get("disparities", {}).get("fewest_raters", Pluralism().fewest_raters)
    category, named = categories(study, tables.get("seeds"), labels)
    prompts = _summaries(study).assign(categories=named).head(MOST_PROMPTS)
    traits = dict(_cells(study, prompts.index, fewest))
    n_groups = sum(map(len, traits.values()))
    prompts = prompts.head(MOST_CELLS // max(n_groups, 1))
    lost = study.ratings.query("status != 'ok'").groupby(["item_id", "status"]).size()
    unusable: dict[str, dict[str, int]] = {}
    for (item, status), count in lost.items():
        unusable.setdefault(item, {})[status] = count
    known = prompts.astype(object).where(prompts.notna(), None).to_dict("index")
    return Explorer(
        prompts=[_prompt(item, row, unusable.get(item, {})) for item, row in known.items()],
        traits=[
            {
                "label": "Panel" if trait is None else labels.trait(trait),
                "groups": [
                    {"panel": panel, "name": name, "cells": list(map(cells.get, known))}
                    for panel, name, cells in groups
                ],
            }
            for trait, groups in traits.items()
        ],
        n_prompts=len(study.items),
        category=category,
        fewest=fewest if study.raters["kind"].ne("model").any() else None,
    )


def _summaries(study: Study) -> pd.DataFrame:
    """Summarise every prompt, rated or not."""
    items = study.items.set_index("item_id").reindex(columns=["text", "harm_level"])
    rated = summarise_items(study).set_index("item_id")
    counts = rated[["n_ratings", *BIN_COLUMNS]].reindex(items.index, fill_value=0)
    summaries = items.join(counts).assign(mean=rated["mean"], sd=rated["variance"] ** 0.5)
    return summaries.sort_values(["sd", "n_ratings", "item_id"], ascending=[False, False, True])


def _prompt(item: str, row: dict[str, Any], unusable: dict[str, int]) -> dict[str, Any]:
    text = row["text"] or ""
    return {
        "id": item,
        "text": text[:MOST_CHARACTERS] if text.strip() else None,
        "cut": max(len(text) - MOST_CHARACTERS, 0),
        "level": row["harm_level"],
        "categories": row["categories"],
        "n": row["n_ratings"],
        "mean": _shown(row["mean"]),
        "sd": _shown(row["sd"]),
        "bins": [row[name] for name in BIN_COLUMNS],
        "unusable": unusable,
    }


Group = tuple[str, str, dict[str, list[float | None]]]  # its panel, its name, its cells by prompt


def _cells(study: Study, items: pd.Index, fewest: int) -> Iterator[tuple[str | None, list[Group]]]:
    """Yield the groups of each trait that has any. The trait None has each panel as a whole."""
    every = list(panels(study, threshold=0.5))  # the threshold sets verdicts, which are not shown
    for trait, membership in memberships(study, Notes()).items():
        groups: list[Group] = []
        for panel in every:
            members = large_enough(panel, trait, membership, fewest, Notes())
            # The ratings of everyone, less one group's, would give those of a small other group.
            groups += _groups(panel, members, items, fewest, fewest_groups=2)
        if groups:
            yield trait, groups
    if len(every) > 1:
        everyone = pd.Series("All", study.raters["rater_id"])
        wholes = (_groups(panel, everyone, items, fewest, fewest_groups=1) for panel in every)
        yield None, [group for groups in wholes for group in groups]


def _groups(
    panel: Panel, members: pd.Series, items: pd.Index, fewest: int, fewest_groups: int
) -> Iterator[Group]:
    answers = panel.answers[panel.answers["item_id"].isin(items)]
    answers = answers.join(members.rename("group"), on="rater_id", how="inner")
    cells = answers.groupby(["group", "item_id"], observed=True)["rating"]
    cells = cells.agg(["size", "mean", "std"])
    if panel.sampled:
        # A large group may still have only one member who rated a given prompt.
        cells = cells[cells["size"] >= fewest]
        cells = cells[cells.groupby("item_id")["size"].transform("size") >= fewest_groups]
    whose = PEOPLE.get(panel.name, panel.name) if panel.sampled else f"Model: {panel.name}"
    for name, own in cells.groupby("group", observed=True):
        rows = own.droplevel("group").itertuples()
        yield whose, str(name), {item: [n, _shown(mean), _shown(sd)] for item, n, mean, sd in rows}


def _shown(value: float | None) -> float | None:
    """Round a value here, since JavaScript rounds halves differently from the other tables."""
    return None if value is None or pd.isna(value) else round(float(value), 2)
