"""People's answers as a study: screened, scored, and without the ids of any platform."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harmspectrum.datasets.user.study import TAKEN, usable_names
from harmspectrum.errors import InputError, listing
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.scoring import Scores, score
from harmspectrum.ratings.screening import NO_CONSENT, SCREENING, screen, why_nobody_is_left
from harmspectrum.tables.notes import IMPORT, Notes
from harmspectrum.tables.responses import Responses
from harmspectrum.tables.study import Study


def to_study(
    responses: Responses,
    items: pd.DataFrame,
    questionnaire: Questionnaire,
    *,
    screening: Mapping[str, Any],
    factors: int,
    loadings: Path | None,
    traits: pd.DataFrame | None = None,
) -> tuple[Study, dict[str, pd.DataFrame]]:
    """Return the study of the included people, and the tables that account for everybody.

    `traits` holds further traits, with `rater_id` as a column or as the index.
    """
    notes = Notes()
    # Screening deletes nothing, but answers without consent must not reach even its measures.
    consenting = responses.people.loc[~responses.people["state"].isin(NO_CONSENT), "rater_id"]
    trials = responses.trials[responses.trials["rater_id"].isin(consenting)]
    quality, exclusions = screen(replace(responses, trials=trials), screening, notes)
    raw = _ratings(trials, items)
    # Someone who has rated nothing would only shift the others' standardised scores.
    quality["included"] &= quality["n_answers"] > 0
    silent = quality[~quality["included"] & ~quality["rater_id"].isin(exclusions["rater_id"])]
    exclusions = pd.concat([exclusions, silent[["rater_id"]].assign(rule="unfinished")])
    included = pd.Index(quality.loc[quality["included"], "rater_id"])
    ratings = raw[raw["rater_id"].isin(included)].reset_index(drop=True)
    scores = score(responses.profile, included, questionnaire, factors, loadings, notes)
    described, codebook = _traits(scores, traits, TAKEN | set(items), notes)
    raters = described.assign(kind="human", model=None, persona=None).reset_index()
    notes.add(
        IMPORT,
        f"{len(included):,} of {len(quality):,} people are included, with {len(ratings):,} "
        f"answers on {ratings['item_id'].nunique():,} of {len(items):,} prompts.",
    )
    if reason := why_nobody_is_left(quality, exclusions):
        notes.add(SCREENING, reason)
    return Study(items.reset_index(drop=True), raters, ratings, codebook), {
        "exclusions": exclusions.sort_values(["rater_id", "rule"], ignore_index=True),
        "quality": quality,
        "consents": _consents(responses.people),
        "raw_ratings": raw,
        "subscales": scores.subscales,
        "loadings": scores.loadings,
        "import_notes": notes.table(),
    }


def _consents(people: pd.DataFrame) -> pd.DataFrame:
    agreed = people[people["state"] != "declined"].sort_values("rater_id", ignore_index=True)
    table = agreed.reindex(columns=["rater_id", "consent_id", "consent_text"]).astype("str")
    return table.fillna({"consent_id": "unknown"})


def _ratings(trials: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    answers = trials[trials["kind"] != "check"]
    if strange := sorted({*answers["item_id"]} - {*items["item_id"]}):
        raise InputError(
            f"People rated prompts that are not among the study's: {listing(strange, 5)}. "
            "Restore the prompts that they saw, or collect new answers under another name."
        )
    rating = answers["value"].astype(float) / 100
    ratings = pd.DataFrame(
        {
            "rater_id": answers["rater_id"].astype("str"),
            "item_id": answers["item_id"].astype("str"),
            "repeat": answers["kind"].eq("repeat").astype(int),
            "rating": rating,
            "verdict": None,
            "status": np.where(rating.isna(), "unsure", "ok"),
            "position": answers["position"].astype("Int64"),
            "seconds": answers["seconds"].astype(float),
        }
    )
    # Sorted, so that the order in which answers arrived has no bearing on any result.
    return ratings.sort_values(["rater_id", "item_id", "repeat"], ignore_index=True)


def _traits(
    scores: Scores, further: pd.DataFrame | None, taken: set[str], notes: Notes
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the traits that anybody has, named for the regressions, and their codebook."""
    raters = scores.traits.index
    own = usable_names(scores.traits, "trait", taken, notes)
    codings = dict(zip(own, map(scores.codings.get, scores.traits), strict=True))
    labels = {name: _label(name) for name in own}
    if further is not None:
        further = further.set_index("rater_id") if "rater_id" in further else further
        further = usable_names(further.reindex(raters), "trait", taken | set(own), notes)
        codings |= dict.fromkeys(further, "As the recruiting platform records it")
        # The questionnaire may ask the same, and a figure must tell the two apart.
        labels |= {name: f"{_label(name)} (platform)" for name in further}
        own = own.join(further)
    traits = own.dropna(axis=1, how="all")
    if len(raters) and len(empty := own.columns.difference(traits.columns)):
        notes.add(IMPORT, f"Traits left out, as no included rater has them: {listing(empty)}.")
    rows = [(name, labels[name], codings[name]) for name in traits]
    return traits, pd.DataFrame(rows, columns=["column", "label", "coding"])


def _label(name: str) -> str:
    return name[0].upper() + name[1:].replace("_", " ")
