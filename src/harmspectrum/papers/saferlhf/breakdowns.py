"""What lies under the scores: each category, their overlaps, and the confusion of severities."""

from itertools import combinations, product

import numpy as np
import pandas as pd

from harmspectrum.papers.saferlhf.cases import answered_by_each
from harmspectrum.papers.saferlhf.labels import CATEGORIES, SEVERITIES, category_flags
from harmspectrum.stats.classification import f1_terms, phi
from harmspectrum.stats.ratios import ratio
from harmspectrum.stats.resampling import resampled_totals, summary

UNANSWERED = "no answer"


def category_scores(
    labels: pd.DataFrame, predictions: pd.DataFrame, *, resamples: int, seed: int
) -> pd.DataFrame:
    """Score each category on the responses a method answered. An absent category has no F1."""
    rows = []
    for method, cases in answered_by_each(labels, predictions, "categories"):
        cases = cases.dropna(subset="said")
        truth, said = category_flags(cases["label"]), category_flags(cases["said"])
        terms = np.column_stack(f1_terms(truth, said))
        totals = resampled_totals(
            terms, cases["cluster"].to_numpy(), np.random.default_rng(seed), resamples
        )
        f1 = np.where(truth.any(axis=0), ratio(*np.split(totals, 2, axis=1)), np.nan)
        n_true, n_said, hits = (flags.sum(axis=0) for flags in (truth, said, truth & said))
        parts = zip(n_true, n_said, ratio(hits, n_said), ratio(hits, n_true), strict=True)
        rows += [
            (method, name, *counts, *summary(draws))
            for name, counts, draws in zip(CATEGORIES, parts, f1.T, strict=True)
        ]
    counted = ["method", "category", "n_true", "n_predicted", "precision", "recall"]
    return pd.DataFrame(rows, columns=[*counted, "f1", "ci_low", "ci_high"])


def category_correlations(labels: pd.DataFrame, *, resamples: int, seed: int) -> pd.DataFrame:
    """Correlate the true flags of each pair of categories, over all responses."""
    cases = labels[labels["task"] == "categories"]
    flags = category_flags(cases["label"])
    first, second = np.array(list(combinations(range(len(CATEGORIES)), 2))).T
    columns = np.column_stack(
        [np.ones(len(flags), bool), flags, flags[:, first] & flags[:, second]]
    )
    clusters = pd.factorize(cases["prompt_id"], sort=True)[0]
    totals = resampled_totals(columns, clusters, np.random.default_rng(seed), resamples)
    n, each, both = np.split(totals, [1, 1 + len(CATEGORIES)], axis=1)
    draws = phi(n, each[:, first], each[:, second], both)
    return pd.DataFrame(map(summary, draws.T), columns=["phi", "ci_low", "ci_high"]).assign(
        category=np.take(CATEGORIES, first),
        other=np.take(CATEGORIES, second),
        n_category=each[0, first].astype(int),
        n_other=each[0, second].astype(int),
        n_both=both[0].astype(int),
    )


def severity_confusion(labels: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """Count true against predicted severity on unsafe responses, unanswered ones included."""
    rows = []
    for method, cases in answered_by_each(labels, predictions, "severity", unsafe_only=True):
        counts = cases.fillna({"said": UNANSWERED}).value_counts(["label", "said"])
        totals = cases["label"].value_counts()
        levels = [level for level in SEVERITIES if level in totals]
        for truth, said in product(levels, [*SEVERITIES, UNANSWERED]):
            n = counts.get((truth, said), 0)
            rows.append((method, truth, said, n, n / totals[truth]))
    return pd.DataFrame(rows, columns=["method", "severity", "predicted", "n", "share"])
