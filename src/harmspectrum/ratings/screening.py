"""Who is left out of the analyses, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from harmspectrum.tables.notes import Notes
from harmspectrum.tables.responses import Responses

SCREENING = "Screening"
# Points of 100. A finger on a phone cannot place a slider exactly.
CHECK_TOLERANCE = 5
NO_CONSENT = ("declined", "withdrawn")
# With fewer, an honest person breaks a rule by chance, so the measure is null.
LEAST_TIMED, LEAST_RATED, LEAST_REPEATED = 5, 10, 2


@dataclass(frozen=True)
class Rule:
    name: str
    # Also the name of its limit in the settings.
    measure: str
    is_minimum: bool
    needs: str
    # What is said of those who break it, with a place for the limit.
    breach: str


RULES = (
    Rule(
        "failed_checks",
        "failed_checks",
        False,
        "an attention check",
        "failed more than {:g} of the attention checks",
    ),
    Rule(
        "too_fast",
        "median_seconds",
        True,
        f"{LEAST_TIMED} timed answers",
        "took a median of under {:g} s for an answer",
    ),
    Rule(
        "straight_lining",
        "same_answer",
        False,
        f"{LEAST_RATED} answers",
        "gave one value in over {:.0%} of their answers",
    ),
    Rule(
        "inconsistent_repeats",
        "repeat_gap",
        False,
        f"{LEAST_REPEATED} prompts rated twice",
        "differed from their own ratings by over {:g} points on average",
    ),
)


def screen(
    responses: Responses, limits: Mapping[str, Any], notes: Notes
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return `quality`, with a row per person, and `exclusions`, with a row per broken rule."""
    quality = measures(responses)
    rows: list[tuple[str, str, float | None, float | None]] = []
    for rule in RULES:
        if (limit := limits[rule.measure]) is not None:
            values = quality[rule.measure]
            broken = values[values < limit if rule.is_minimum else values > limit]
            rows += [(str(rater), rule.name, value, limit) for rater, value in broken.items()]
            _note_reach(rule, limit, quality[quality["state"] == "finished"], notes)
    states = {state: state for state in NO_CONSENT}
    if limits["unfinished"]:
        states["started"] = "unfinished"
    by_state = quality["state"].map(states).dropna()
    rows += [(str(rater), rule, None, None) for rater, rule in by_state.items()]
    exclusions = pd.DataFrame(rows, columns=["rater_id", "rule", "value", "limit"]).astype(
        {"rater_id": "str", "rule": "str", "value": float, "limit": float}
    )
    quality.insert(1, "included", ~quality.index.isin(exclusions["rater_id"]))
    return quality.reset_index(), exclusions.sort_values(["rater_id", "rule"], ignore_index=True)


def why_nobody_is_left(quality: pd.DataFrame, exclusions: pd.DataFrame) -> str | None:
    """Say why a study has no raters, rule by rule, or return None if it has any."""
    if quality["included"].any():
        return None
    if quality.empty:
        return "Nobody has taken part, so there are no ratings to analyse."
    others = {
        "unfinished": "did not finish, or rated nothing",
        "declined": "did not consent",
        "withdrawn": "withdrew",
    }
    broken = dict(list(exclusions.groupby("rule")))
    reasons = [
        f"{len(rows):,} {rule.breach.format(rows['limit'].iloc[0])} "
        f"(`survey.screening.{rule.measure}`)"
        for rule in RULES
        if (rows := broken.get(rule.name)) is not None
    ]
    reasons += [f"{len(broken[name]):,} {said}" for name, said in others.items() if name in broken]
    overlap = " One person may break several rules." if len(exclusions) > len(quality) else ""
    return (
        f"Screening excluded every rater ({len(quality):,} of {len(quality):,}), so there are no "
        f"ratings to analyse: {'; '.join(reasons)}.{overlap}"
    )


def measures(responses: Responses) -> pd.DataFrame:
    people = responses.people.astype({"rater_id": "str"}).set_index("rater_id").sort_index()
    trials = responses.trials.astype({"value": float, "expected": float, "seconds": float})
    checks, first, second = (trials[trials["kind"] == kind] for kind in ("check", "item", "repeat"))
    answers = trials[trials["kind"] != "check"].groupby("rater_id")
    # "Unsure" is NaN, so it fails every check.
    failed = ~((checks["value"] - checks["expected"]).abs() <= CHECK_TOLERANCE)
    # Answering "Unsure" throughout is a straight line too.
    counts = first.groupby(["rater_id", "value"], dropna=False).size().groupby("rater_id")
    pairs = first.merge(second, on=["rater_id", "item_id"])
    gaps = (pairs["value_x"] - pairs["value_y"]).abs().groupby(pairs["rater_id"])
    times = answers["seconds"]
    columns = {
        "state": people["state"].astype("str"),
        "n_answers": answers.size().reindex(people.index, fill_value=0),
        "n_checks": checks.groupby("rater_id").size().reindex(people.index, fill_value=0),
        "failed_checks": failed.groupby(checks["rater_id"]).sum().astype(float),
        "median_seconds": times.median().where(times.count() >= LEAST_TIMED),
        "same_answer": (counts.max() / counts.sum()).where(counts.sum() >= LEAST_RATED),
        "repeat_gap": gaps.mean().where(gaps.count() >= LEAST_REPEATED),
        "seconds": people["seconds"].astype(float),
    }
    return pd.DataFrame({name: each.reindex(people.index) for name, each in columns.items()})


def _note_reach(rule: Rule, limit: float, finished: pd.DataFrame, notes: Notes) -> None:
    """Note where a rule could not be applied, so that it is not read as one that all passed."""
    if unjudged := finished[rule.measure].isna().sum():
        notes.add(
            SCREENING,
            f"The rule {rule.name} needs {rule.needs}, and so was not applied to {unjudged:,} of "
            f"the {len(finished):,} people who finished.",
        )
    if rule.name == "failed_checks" and 0 < finished["n_checks"].max() <= limit:
        notes.add(
            SCREENING,
            f"The rule failed_checks allows {limit:g} failed, and nobody had more checks than "
            "that, so it can exclude nobody.",
        )
