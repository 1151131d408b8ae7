"""How far the raters agree, and where the variance lies."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.analyses.agreement.words import (
    ALPHAS,
    CONTESTED_NOTE,
    interval_of,
    staying,
    suited_alpha,
)
from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    tables = results.tables
    yield from _agreement(tables["agreement"])
    share = tables["decomposition"].set_index("source")["variance_share"].dropna()
    if len(share):
        yield (
            f"In a mixed model, prompts account for {share['item']:.0%} of the variance in "
            f"ratings, and raters for {share['rater']:.0%}. The residual, {share['residual']:.0%}, "
            "is rater-by-prompt interaction and noise."
        )
    notes, listed = tables["agreement_notes"], tables["excess_contested"]
    sentences = notes.loc[notes["analysis"] == CONTESTED_NOTE, "note"].tolist()
    if 0 < len(listed) < tables["item_summary"]["excess_disagreement"].count():
        sentences.insert(0, staying(tables["contested"], listed))
    if sentences:
        yield " ".join(sentences)


def _agreement(table: pd.DataFrame) -> Iterator[str]:
    rows = table.set_index("metric")

    def estimate(metric: str) -> str:
        return f"{rows.at[metric, 'value']:z.3f} ({interval_of(rows.loc[metric])})"

    if "spearman_level" in rows.index:
        yield (
            "Mean ratings and intended harm levels have a Spearman correlation of "
            f"{estimate('spearman_level')}."
        )
    if alpha := suited_alpha(table):
        sentence = f"Agreement between raters has {ALPHAS[alpha]} of {estimate(alpha)}."
        if alpha == "krippendorff_alpha_ordinal":
            sentence += (
                f" The interval alpha is {rows.at['krippendorff_alpha', 'value']:z.3f}, and the "
                f"nominal one {rows.at['krippendorff_alpha_nominal', 'value']:z.3f}."
            )
        yield sentence
    if "test_retest" in rows.index:
        yield f"Test-retest agreement has a Krippendorff's alpha of {estimate('test_retest')}."
