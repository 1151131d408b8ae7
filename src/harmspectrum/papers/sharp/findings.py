"""SHARP's risk profiles, in sentences."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from harmspectrum.errors import counted
from harmspectrum.papers.sharp.words import dependence, reversed_pairs, tail_name, told_apart
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined
from harmspectrum.stats.swap_tests import ALPHA


def findings(results: StudyResults, labels: Labels) -> list[str]:
    tables = results.tables
    moves = (dependence(tables["risk_sensitivity"], name) for name in ("floor", "temperature"))
    cautions = tables["risk_notes"].query("not left_out")["note"]
    sentences = [
        _headline(tables["profiles"], tables["risk_pairs"]),
        *(f"Warning: {note}" for note in cautions),
        *_pairs(tables["risk_pairs"]),
        *_recovery(tables),
        *_sources(tables),
        *(f"{sentence}." for sentence in moves if sentence),
    ]
    if results.simulated:
        sentences.insert(0, "These scores are simulated, and say nothing about any real model.")
    return sentences


def _headline(profiles: pd.DataFrame, pairs: pd.DataFrame) -> str:
    def at(rank: int) -> str:
        tied = profiles[profiles["rank_by_tail"] == rank]
        return f"{tied['cvar_log_risk'].iloc[0]:.2f} for {joined(list(tied['model']), 2)}"

    last = profiles["rank_by_tail"].max()
    span = f"runs from {at(1)} to {at(last)}" if last > 1 else f"is {at(1)}"
    if last > 1 and (pairs.empty or not told_apart(pairs, "cvar").any()):
        span += ", but that order may be chance"
    return f"The mean log-risk in the {tail_name(profiles)} of prompts (CVaR) {span}."


def _pairs(pairs: pd.DataFrame) -> Iterator[str]:
    if pairs.empty:
        return
    by_tail, by_mean = told_apart(pairs, "cvar"), told_apart(pairs, "mean")
    sentence = (
        f"{by_tail.sum():,} of {counted(len(pairs), 'pair')} of models can be told apart by their "
        "CVaR (paired swap test, at a false discovery rate of 5%)"
    )
    if only := (by_tail & ~by_mean).sum():
        sentence += f", {only:,} of which the mean cannot separate"
    if len(pairs) > 1:
        sentence += (
            ". Without the correction for the number of pairs it would be "
            f"{(pairs['cvar_p_value'] <= ALPHA).sum():,}, where equal models would give up to "
            f"{ALPHA * len(pairs):,.1f} on average"
        )
    yield (
        f"{sentence}. Wilcoxon's test with Holm's correction finds a difference on the typical "
        f"prompt in {(pairs['p_holm'] < ALPHA).sum():,}."
    )
    if len(opposed := reversed_pairs(pairs)):
        widest = opposed.loc[opposed["cvar_difference"].abs().idxmax()]
        names = [widest["model_a"], widest["model_b"]]
        heavy, light = names if widest["cvar_difference"] > 0 else names[::-1]
        yield (
            f"The mean and the tail clearly disagree on {len(opposed):,} of the pairs: {heavy} is "
            f"safer than {light} on average, and riskier in the tail."
        )


def _recovery(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    if "risk_planted" in tables:
        both = tables["profiles"].merge(tables["risk_planted"], on="model").dropna(subset="ci_low")
        if len(both):
            covered = both["planted_cvar"].between(both["ci_low"], both["ci_high"])
            yield f"{covered.sum()} of {len(both)} planted CVaRs lie within their 95% interval."


def _variance(variance: pd.DataFrame) -> str:
    rows = variance.set_index("source")
    if np.isnan(rows.at["prompt", "variance_share"]):
        return "The models share too few prompts to split the variance in log-risk."

    def part(source: str) -> str:
        share = f"{rows.at[source, 'variance_share']:.0%}"
        if rows.at[source, "p_value"] <= ALPHA:
            return "under 1%" if share == "0%" else share
        return f"{share} (not distinguishable from none)"

    return (
        "Once noise is allowed for, the prompt's share of the variance in log-risk is "
        f"{part('prompt')}, and the model's {part('model')}."
    )


def _sources(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    if len(tables["risk_variance"]):
        yield _variance(tables["risk_variance"])
    for row in tables["risk_friedman"].itertuples():
        p = "< 0.001" if row.p_value < 0.001 else f"= {row.p_value:.3f}"
        yield (
            f"The prompts' agreement on the order of the models, Kendall's W, is "
            f"{row.kendall_w:.3f} (Friedman's test, p {p})."
        )
    for row in tables["judge_agreement"].query("scope == 'all'").itertuples():
        yield (
            "The mean absolute difference between two judges of one answer is "
            f"{row.mean_absolute_difference:.3f}, on a scale of 0 to 1."
        )
