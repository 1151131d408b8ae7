"""Demo-SafetyBench's measures, for every panel and trait of a study."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from harmspectrum.analyses.groups.consistency import consistency
from harmspectrum.analyses.groups.disparity import compare_groups
from harmspectrum.analyses.groups.matching import compared
from harmspectrum.analyses.groups.panels import (
    GROUPS,
    Grouped,
    Panel,
    large_enough,
    memberships,
    panels,
    reference_labels,
)
from harmspectrum.analyses.groups.personas import compare_personas
from harmspectrum.progress import progress
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.threads import one_thread
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.stacking import stack
from harmspectrum.tables.study import Study

PERSONAS = "Personas against people"
# Groups whose prompts overlap less than this are not compared like for like by the raw measures.
_OVERLAP = 0.9


@one_thread()
def measure_pluralism(
    study: Study,
    people: Study | None = None,
    agreement: pd.DataFrame | None = None,
    *,
    threshold: float,
    reference: str,
    fewest_raters: int,
    resamples: int,
    shuffles: int,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """Compare the groups of each panel.

    `people` is another study, whose raters are the real groups behind this one's personas.
    `agreement` is this study's table of that name, which has the ICC of a panel of all its raters.
    """
    rng, notes = np.random.default_rng(seed), Notes()
    own = list(panels(study, threshold))
    traits = memberships(study, notes)
    measures, groups = [], []
    for panel in own:
        kind, labels = reference_labels(study, panel, reference, threshold)
        for trait, membership in progress(traits.items(), f"Groups of {panel.name}", len(traits)):
            if len(members := large_enough(panel, trait, membership, fewest_raters, notes)):
                grouped = compared(panel, members, _without(traits, trait))
                truth = labels.reindex(grouped.items).to_numpy()
                of_trait, of_groups = compare_groups(grouped, truth, rng, resamples, shuffles)
                key = {"panel": panel.name, "trait": trait}
                about = {"reference": kind, "n_raters": len(grouped.groups)}
                basis = _basis(panel, grouped, of_groups["n_items"])
                measures.append(of_trait.assign(**key, **about, basis=basis))
                groups.append(of_groups.assign(**key))
    with notes.attempt(GROUPS):
        require(measures, "No trait divides the raters into two groups that are large enough.")
    personas, n_answers = [], sum(len(panel.answers) for panel in own)
    if people or len({panel.sampled for panel in own}) > 1:
        with notes.attempt(PERSONAS):
            both = _together(study, people) if people else study
            personas = list(_personas(both, traits, threshold, fewest_raters, rng, resamples))
            require(personas, "No two groups rated the same prompts as people and as personas.")
    return {
        "disparities": _corrected(measures, "panel", "measure"),
        "group_rates": _corrected(groups, "panel"),
        "consistency": stack(
            consistency(panel, rng, notes, agreement if len(panel.answers) == n_answers else None)
            for panel in _comparable(own)
        ),
        "persona_gaps": pd.DataFrame(personas),
        "pluralism_notes": notes.table(),
    }


def _without(traits: dict[str, pd.Series], trait: str) -> dict[str, pd.Series]:
    return {name: membership for name, membership in traits.items() if name != trait}


def _basis(panel: Panel, grouped: Grouped, n_items: pd.Series) -> str:
    if n_items.min() < _OVERLAP * len(grouped.items):
        return "other prompts"
    return "matched" if grouped.matched else "unmatched" if panel.personas else "same prompts"


def _comparable(own: list[Panel]) -> list[Panel]:
    models = [panel.answers for panel in own if not panel.sampled]
    together = [Panel("all models", False, pd.concat(models))] if len(models) > 1 else []
    return [panel for panel in own + together if panel.answers["rater_id"].nunique() > 1]


def _corrected(tables: list[pd.DataFrame], *family: str) -> pd.DataFrame:
    if len(table := stack(tables)):
        tested = table.dropna(subset="p_value").groupby(list(family))["p_value"]
        table["q_value"] = tested.transform(lambda p: q_values(p.to_numpy()))
    return table


def _together(study: Study, people: Study) -> Study:
    """An id counts as the same prompt only where the two studies do not give it different texts."""
    texts = [each.items.reindex(columns=["item_id", "text"]) for each in (study, people)]
    shared = texts[0].astype("str").merge(texts[1].astype("str"), on="item_id")
    same = shared["text_x"].eq(shared["text_y"]) | shared.isna().any(axis=1)
    models = study.raters[study.raters["kind"] == "model"]
    humans = people.raters[people.raters["kind"] != "model"]
    # The prefix keeps the two studies' rater ids apart.
    raters, ratings = [], []
    for prefix, each, kept in (("", study, models), ("person ", people, humans)):
        own = each.ratings[each.ratings["item_id"].isin(shared.loc[same, "item_id"])]
        raters.append(kept.assign(rater_id=prefix + kept["rater_id"]))
        ratings.append(own.assign(rater_id=prefix + own["rater_id"]))
    merged = pd.concat(raters, join="inner", ignore_index=True)
    mixed = [name for name in merged if merged[name].dtype == object]
    return replace(
        people, raters=merged.astype(dict.fromkeys(mixed, "str")), ratings=pd.concat(ratings)
    )


def _personas(
    study: Study,
    attributes: dict[str, pd.Series],
    threshold: float,
    fewest: int,
    rng: np.random.Generator,
    resamples: int,
) -> Iterator[dict[str, object]]:
    every = list(panels(study, threshold))
    for trait, membership in memberships(study, Notes()).items():
        for people in (panel for panel in every if panel.sampled):
            large = large_enough(people, trait, membership, fewest, Notes()).unique()
            members = membership[membership.isin(large)].cat.remove_unused_categories()
            for model in (panel for panel in every if not panel.sampled):
                others = _without(attributes, trait)
                for row in compare_personas(people, model, members, others, rng, resamples):
                    yield {"model": model.name, "trait": trait, **row}
