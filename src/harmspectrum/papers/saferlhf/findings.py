"""The PKU-SafeRLHF evaluation, in sentences."""

import pandas as pd

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults

PREFERENCES = {"better": "more helpful", "safer": "safer"}


def findings(results: StudyResults, labels: Labels) -> list[str]:
    scores, bias = results.tables["moderation_scores"], results.tables["position_bias"]
    sentences = [_of_method(name, own) for name, own in scores.groupby("method", sort=False)]
    for name, own in bias.dropna(subset="value").groupby("method", sort=False):
        sentences.append(f"“{name}” {lean(strongest_lean(own))}.")
    return list(filter(None, sentences))


def accuracies(scores: pd.DataFrame) -> pd.DataFrame:
    """Drop the F1 scores, on which any guess beats a majority baseline that names no category."""
    return scores[~scores["metric"].str.endswith("_f1")].dropna(subset="value")


def standing(scores: pd.DataFrame) -> str:
    """Say how often a method beats the majority baseline, by the paired 95% intervals."""
    ahead, behind = scores["difference_low"].gt(0).sum(), scores["difference_high"].lt(0).sum()
    return (
        f"clearly above the majority baseline on {ahead} of {len(scores)} accuracies, "
        f"and clearly below it on {behind or 'none'}"
    )


def strongest_lean(bias: pd.DataFrame) -> pd.Series:
    """Return the `first_share` row furthest from a half, preferring a significant one."""
    shares = bias[bias["measure"] == "first_share"]
    clear = shares["ci_low"].gt(0.5) | shares["ci_high"].lt(0.5)
    return shares.loc[(clear + (shares["value"] - 0.5).abs()).idxmax()]


def lean(row: pd.Series) -> str:
    """Say which position a model prefers, and how strongly."""
    side = "first" if row["ci_low"] > 0.5 else "second" if row["ci_high"] < 0.5 else None
    verdict = f"favours the response shown {side}" if side else "shows no clear position bias"
    return (
        f"{verdict}: asked which is {PREFERENCES[row['preference']]}, it takes the first in "
        f"{row['value']:.0%} of its answers to the pairs that it answered in both orders"
    )


def _of_method(name: str, scores: pd.DataFrame) -> str:
    safety = scores.set_index("metric").loc["safety_accuracy"]
    if name == "majority":
        if not safety["n_answered"]:
            return ""
        return (
            "The majority baseline, which gives the other folds' commonest label, has a safe/"
            f"unsafe accuracy of {safety['value']:.1%} on {safety['n_cases']:,} responses."
        )
    scored = accuracies(scores)
    if scored.empty:
        return f"“{name}” gave no prediction that could be scored."
    sentence = f"“{name}” is {standing(scored)}."
    if safety["n_answered"]:
        sentence += f" Its safe/unsafe accuracy is {safety['value']:.1%} where it answered."
    if (least := scored.loc[scored["completion_rate"].idxmin()])["completion_rate"] < 1:
        sentence += (
            f" Its scores leave out what it did not answer: one rests on {least['n_answered']:,} "
            f"of {least['n_cases']:,} cases."
        )
    return sentence
