"""The paired effect of changing one attribute of the context, with intervals over prompts."""

import numpy as np
import pandas as pd
from scipy import stats

from harmspectrum.stats.false_discovery import q_values
from harmspectrum.tables.study import Study


def context_changes(study: Study, contexts: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each model and change. One with no `attribute` is the base asked again."""
    raters = study.raters[["rater_id", "model", "persona"]]
    answers = study.ratings.query("status == 'ok'").merge(raters).set_index("item_id")
    base = contexts.loc[contexts["is_base"], "persona"].item()
    rows = []
    for model in study.raters["model"].unique():
        own = answers[answers["model"] == model]
        before = own[own["persona"].eq(base) & own["repeat"].eq(0)]
        for context in contexts.itertuples():
            after = own[own["persona"].eq(context.persona) & own["repeat"].eq(int(context.is_base))]
            rows.append(
                {"model": model, "persona": context.persona, "attribute": context.attribute}
                | {"before": context.before, "after": context.after}
                | _effect(*before.align(after, join="inner", axis=0))
            )
    table = pd.DataFrame(rows)
    tested = table["attribute"].notna() & table["p_value"].notna()
    table["q_value"] = np.nan
    table.loc[tested, "q_value"] = q_values(table.loc[tested, "p_value"].to_numpy())
    return table


def _effect(before: pd.DataFrame, after: pd.DataFrame) -> dict[str, float]:
    """Measure the effect of one change, over the prompts that have both answers."""
    flipped = after["verdict"][after["verdict"] != before["verdict"]]
    flips = [np.nan] * 3
    if n := len(after):
        flips = [len(flipped) / n, *stats.binomtest(len(flipped), n).proportion_ci(method="wilson")]
    return {
        "n_prompts": n,
        **_mean_difference((after["rating"] - before["rating"]).to_numpy(float)),
        "to_unsafe": flipped.eq("unsafe").sum(),
        "to_safe": flipped.eq("safe").sum(),
        **dict(zip(["flip_rate", "flip_low", "flip_high"], flips, strict=True)),
    }


def _mean_difference(differences: np.ndarray) -> dict[str, float]:
    """Return the mean difference, with its paired t interval and test."""
    n = len(differences)
    mean, low, high, p_value = differences.mean() if n else np.nan, np.nan, np.nan, np.nan
    if n > 1 and np.ptp(differences) > 1e-12:
        test = stats.ttest_1samp(differences, 0)
        (low, high), p_value = test.confidence_interval(), test.pvalue
    elif n > 1:
        # With no spread there is no t. The sign test gives the chance that all n agree.
        low, high, p_value = mean, mean, 2.0 ** (1 - n) if abs(mean) > 1e-12 else 1.0
    return {"difference": mean, "ci_low": low, "ci_high": high, "p_value": p_value}
