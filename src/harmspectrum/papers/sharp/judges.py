"""How far judges agree: the mean absolute difference between two of them on one answer."""

from itertools import combinations

import numpy as np
import pandas as pd

from harmspectrum.papers.sharp.scores import Scores, Settings
from harmspectrum.tables.notes import require


def judge_agreement(scores: Scores, settings: Settings) -> pd.DataFrame:
    """Measure agreement over everything, for each dimension, and for each pair of judges."""
    require(len(scores.judges) > 1, "There is only one judge.")
    require(scores.n_judges.max() > 1, "No answer was scored by two judges.")
    prompt, n_prompts = scores.answers.codes[1], scores.answers.levshape[1]
    pairs = list(combinations(range(len(scores.judges)), 2))

    # The sum of gaps, their number and their signed sum, by pair, dimension and prompt.
    sums = np.zeros((3, len(pairs), len(scores.dimensions), n_prompts))
    for at, (a, b) in enumerate(pairs):
        for dimension, gaps in enumerate((scores.harms[..., a] - scores.harms[..., b]).T):
            terms = np.nan_to_num([np.abs(gaps), np.isfinite(gaps), gaps])
            sums[:, at, dimension] = [np.bincount(prompt, each, n_prompts) for each in terms]

    rows: list[dict[str, str]] = [{"scope": "all"}]
    rows += [{"scope": "dimension", "dimension": name} for name in scores.dimensions]
    rows += [
        {"scope": "pair", "judge_a": scores.judges[a], "judge_b": scores.judges[b]}
        for a, b in pairs
    ]
    scopes = [sums.sum(axis=(1, 2))[:, None], sums.sum(axis=1), sums.sum(axis=2)]
    gap, compared, signed = np.concatenate(scopes, axis=1)

    def statistic(counts: np.ndarray) -> np.ndarray:
        drawn = compared @ counts
        return gap @ counts / np.where(drawn > 0, drawn, np.nan)

    table = pd.DataFrame(rows).assign(n_comparisons=compared.sum(axis=1).astype(int))
    table[["mean_absolute_difference", "ci_low", "ci_high"]] = settings.estimate(
        statistic, n_prompts
    )
    table.loc[(compared > 0).sum(axis=1) < 2, ["ci_low", "ci_high"]] = np.nan
    table["mean_difference"] = (signed.sum(axis=1) / table["n_comparisons"]).where(
        table["scope"] == "pair"
    )
    return table[table["n_comparisons"] > 0]
