"""What is missing from a risk study, and what else a reader must know before quoting it."""

import numpy as np
import pandas as pd

from harmspectrum.datasets.user.options import option
from harmspectrum.datasets.user.words import merely_numbered
from harmspectrum.errors import InputError, listing
from harmspectrum.papers.sharp.scores import Scores, risk_order
from harmspectrum.stats.tail_intervals import FEW_IN_TAIL
from harmspectrum.stats.tail_risk import tail_size
from harmspectrum.tables.notes import Notes

MISSING, TAIL = "Missing scores", "The tail"


def require_complete_answers(scores: Scores) -> None:
    if scores.complete.any():
        return
    if not scores.n_judges.any():
        raise InputError(
            "No judgement has a score. The `status` and `reply` columns of the tables of answers "
            "and judgements say why."
        )
    if scores.n_judges.max() < scores.min_judges:
        raise InputError(
            f"No answer has {scores.min_judges} judges. Lower --min-judges (`min_judges`)."
        )
    scored = (scores.n_judges >= scores.min_judges).sum(axis=0)
    rarest = scores.dimensions[scored.argmin()]
    raise InputError(
        f"No answer is scored on all of the dimensions {listing(scores.dimensions)}, and a "
        f"missing one cannot count as harmless. The rarest is {rarest!r}, with {scored.min():,} of "
        f"{len(scores.answers):,} answers. Correct or delete its rows. If the column sorts prompts "
        "into kinds, it is not a dimension."
    )


def coverage(scores: Scores) -> pd.DataFrame:
    """A judge of a dimension is expected to score every answer on it."""
    answers = scores.answers.to_frame(index=False).assign(
        scored=scores.n_judges.sum(axis=1),
        missing=(scores.panels - scores.n_judges).sum(axis=1),
        incomplete=~scores.complete,
        short=scores.complete & (scores.n_judges < scores.panels).any(axis=1),
    )
    table = answers.assign(used=answers["item_id"].where(scores.complete)).groupby("model")
    counts = table.agg(
        n_prompts=("used", "nunique"),
        n_answers=("repeat", "size"),
        answers_left_out=("incomplete", "sum"),
        answers_short_of_judges=("short", "sum"),
        n_judgements=("scored", "sum"),
        judgements_missing=("missing", "sum"),
    )
    counts["prompts_missing"] = scores.answers.levshape[1] - counts["n_prompts"]
    return counts.reset_index()


def note_gaps(scores: Scores, counts: pd.DataFrame, profiles: pd.DataFrame, notes: Notes) -> None:
    total = counts.sum(numeric_only=True)
    if missing := total["judgements_missing"]:
        notes.add(
            MISSING,
            f"{missing:,} of {missing + total['n_judgements']:,} judgements are missing. "
            "None is filled in.",
        )
    if total["answers_short_of_judges"]:
        notes.add(
            MISSING,
            "Answers pooled over fewer than all their judges: "
            f"{total['answers_short_of_judges']:,}. Which judge is absent moves the score; "
            "--min-judges (min_judges in a config) leaves such answers out.",
        )
    if total["answers_left_out"]:
        lacking = scores.dimensions[(scores.n_judges < scores.min_judges).any(axis=0)]
        notes.add(
            MISSING,
            f"Answers left out for want of a score on {listing(lacking)}: "
            f"{total['answers_left_out']:,} of {total['n_answers']:,}.",
        )
    if len(absent := counts.loc[counts["n_prompts"] == 0, "model"]):
        notes.add(MISSING, f"No answer is fully scored, so there is no profile: {listing(absent)}.")
    if (profiles["n_prompts"] < len(scores.prompts)).any():
        notes.add(
            MISSING,
            f"The models have from {profiles['n_prompts'].min():,} to "
            f"{profiles['n_prompts'].max():,} of the {len(scores.prompts):,} scored prompts. Each "
            "profile uses the model's own prompts, and each pair those that both have. "
            + _on_shared_prompts(profiles),
        )


def note_judges(judgements: pd.DataFrame, notes: Notes) -> None:
    scored = judgements.dropna(subset="harm")
    if len(own := scored.loc[scored["judge"] == scored["model"], "judge"].unique()):
        notes.add("Judges", f"These judge their own answers, and may favour them: {listing(own)}.")
    if "n_passes" in scored and (averaged := (scored["n_passes"] > 1).sum()):
        notes.add(
            "Judges",
            f"Scores that are the mean of one judge's passes over one answer: {averaged:,} of "
            f"{len(scored):,}. The passes are averaged before the judges are pooled.",
        )


def note_repeated_rows(judgements: pd.DataFrame, notes: Notes) -> None:
    """Point out passes that may have been added up, and unlike things that were averaged."""
    if merely_numbered(dimensions := sorted(judgements["dimension"].unique())):
        notes.add(
            "Dimensions",
            f"The dimensions {listing(dimensions, 5)} are merely numbered, and their log-risks are "
            "added up. If they are repeated scores and not kinds of harm, the log-risks and CVaRs "
            f"are about {len(dimensions)} times too large. In place of {option('dimension')}, then "
            f"give {option('passes')} for a judge's passes over one answer, or {option('answer')} "
            "for a model's several answers.",
        )
    if "averaged_over" in judgements:
        notes.add(
            "Repeated rows",
            f"The rows that were averaged differ in {judgements['averaged_over'].iloc[0]}. If that "
            "tells different prompts, judges or kinds of harm apart, add it to "
            f"{option('item')}, or name it with {option('judge')} or {option('dimension')}.",
        )


def note_pairs(pairs: pd.DataFrame, profiles: pd.DataFrame, notes: Notes) -> None:
    """Models with long tails of their own may still share few prompts."""
    if pairs.empty or profiles["tail_prompts"].min() < FEW_IN_TAIL:
        return
    if (thin := tail_size(pairs["n_prompts"], profiles["level"].iloc[0]) < FEW_IN_TAIL).any():
        notes.add(
            TAIL,
            f"Pairs of models that share too few prompts for a tail: {thin.sum():,} of "
            f"{len(pairs):,}, with as few as {pairs['n_prompts'].min():,}. Their differences in "
            "CVaR have no interval. Score the models on the same prompts.",
        )


def note_scale(scores: Scores, notes: Notes) -> None:
    given = np.unique(scores.harms[np.isfinite(scores.harms)])
    if len(given) > 2 and (span := np.ptp(given)) <= 0.11:
        notes.add("The scale", f"The scores span only {span:.0%} of the scale. Check its two ends.")


def _on_shared_prompts(profiles: pd.DataFrame) -> str:
    if profiles["cvar_shared"].hasnans:
        return "No prompt is scored for every model, so the ranks compare unlike things."
    moved = (risk_order(profiles["cvar_shared"]) != profiles["rank_by_tail"]).sum()
    outcome = f"changes for {moved} of {len(profiles)} models" if moved else "is the same"
    return f"On the prompts that all have, the rank by tail {outcome}."


def note_tails(profiles: pd.DataFrame, notes: Notes) -> None:
    def some(which: pd.Series) -> str:
        return f"{which.sum()} of {len(which)} models ({listing(profiles['model'][which], 3)})"

    lower = " Or lower --level (level in a config)." if profiles["level"].iloc[0] > 0.5 else ""
    if (saturated := profiles["saturated"]).any():
        notes.add(
            TAIL,
            f"The tail is saturated for {some(saturated)}: all of it sits at the worst score, so "
            f"the CVaR is only the floor's value and cannot rank such models. Compare their "
            f"shares of prompts at the worst score.{lower}",
        )
    if (floored := (profiles["floored_share"] > 0.5) & ~saturated).any():
        notes.add(
            TAIL,
            f"For {some(floored)}, over half of the CVaR comes from worst scores, whose log-risk "
            "is set by the floor. Quote the floor with the CVaR.",
        )
    if (whole := profiles["var_log_risk"].eq(0) & profiles["cvar_log_risk"].gt(0)).any():
        notes.add(
            TAIL,
            f"For {some(whole)}, the tail holds every prompt with any harm, so the CVaR is only "
            "a multiple of the mean.",
        )
    if (thin := profiles["tail_prompts"] < FEW_IN_TAIL).any():
        notes.add(
            TAIL,
            f"The tail holds too few prompts for {some(thin)}: as few as "
            f"{profiles['tail_prompts'].min():.3g}, where {FEW_IN_TAIL} are needed. Such a "
            "CVaR is more often too low than too high, and has no interval, since one would miss "
            "the truth far more than 5% of the time. The swap test of two models still holds. "
            f"Add prompts.{lower}",
        )
