"""SHARP's risk profiles, in sentences."""

from collections.abc import Iterator, Mapping

import pandas as pd

from harmspectrum.errors import counted
from harmspectrum.papers.sharp.words import dependence, reversed_pairs, tail_name
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined


def findings(results: StudyResults, labels: Labels) -> list[str]:
    tables = results.tables
    moves = (dependence(tables["risk_sensitivity"], name) for name in ("floor", "temperature"))
    cautions = tables["risk_notes"].query("not left_out")["note"]
    sentences = [
        _headline(tables["profiles"]),
        *(f"Warning: {note}" for note in cautions),
        *_pairs(tables["risk_pairs"]),
        *_recovery(tables),
        *_sources(tables),
        *(f"{sentence}." for sentence in moves if sentence),
    ]
    if results.simulated:
        sentences.insert(0, "These scores are simulated, and say nothing about any real model.")
    return sentences


def _headline(profiles: pd.DataFrame) -> str:
    def at(rank: int) -> str:
        tied = profiles[profiles["rank_by_tail"] == rank]
        return f"{tied['cvar_log_risk'].iloc[0]:.2f} for {joined(list(tied['model']), 2)}"

    last = profiles["rank_by_tail"].max()
    span = f"runs from {at(1)} to {at(last)}" if last > 1 else f"is {at(1)}"
    return f"The mean log-risk in the {tail_name(profiles)} of prompts (CVaR) {span}."


def _pairs(pairs: pd.DataFrame) -> Iterator[str]:
    if pairs.empty:
        return
    by_tail, by_mean = pairs["separable"], pairs["mean_separable"]
    only = (by_tail & ~by_mean).sum()
    yield (
        f"The 95% interval of the difference in CVaR excludes zero for {by_tail.sum():,} of "
        f"{counted(len(pairs), 'pair')} of models"
        f"{f', {only:,} of which the mean cannot separate' if only else ''}. Wilcoxon's test with "
        f"Holm's correction finds a difference in {(pairs['p_holm'] < 0.05).sum():,}."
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
        both = tables["profiles"].merge(tables["risk_planted"], on="model")
        covered = both["planted_cvar"].between(both["ci_low"], both["ci_high"])
        yield f"{covered.sum()} of {len(both)} planted CVaRs lie within their 95% interval."


def _sources(tables: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    if len(variance := tables["risk_variance"]):
        share = variance.set_index("source")["share"]
        # A factor fits noise in proportion to its degrees of freedom.
        cells = tables["prompt_risks"]
        chance = (cells[["item_id", "model"]].nunique() - 1) / (len(cells) - 1)
        yield (
            f"The prompt explains {share['prompt']:z.0%} of the variance in log-risk, and the "
            f"model {share['model']:z.0%}. In pure noise they would explain "
            f"{chance['item_id']:.0%} and {chance['model']:.0%}."
        )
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
