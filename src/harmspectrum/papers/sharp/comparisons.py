"""Which models can be told apart, and whether the model or the prompt matters more."""

from itertools import combinations

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from harmspectrum.papers.sharp.scores import Risks, Scores, Settings
from harmspectrum.stats import tail_risk as tails
from harmspectrum.stats.fixed_effects import two_way_shares
from harmspectrum.stats.rank_tests import friedman, signed_rank
from harmspectrum.stats.threads import one_thread
from harmspectrum.tables.notes import require


def model_pairs(scores: Scores, risks: Risks, settings: Settings) -> pd.DataFrame:
    """Each pair on the prompts that both models have. A pair with under two has no row."""
    losses, has = risks.log_risk, np.isfinite(risks.log_risk)
    require(len(losses) > 1, "There is only one model.")
    pairs = [(a, b) for a, b in combinations(range(len(has)), 2) if (has[a] & has[b]).sum() > 1]
    require(pairs, "No two models share two prompts.")
    # Where nothing is missing, one CVaR for each model serves all its pairs.
    masks, mask_of = np.unique([has[a] & has[b] for a, b in pairs], axis=0, return_inverse=True)
    differences = np.array([losses[a] - losses[b] for a, b in pairs]).round(tails.DECIMALS_OF_GAPS)
    own_tails = {
        (model, mask): tails.Tail(np.where(masks[mask], losses[model], np.nan), settings.level)
        for pair, mask in zip(pairs, mask_of, strict=True)
        for model in pair
    }

    def statistic(counts: np.ndarray) -> np.ndarray:
        cvar = {key: tail.cvar(counts) for key, tail in own_tails.items()}
        gaps = [cvar[a, mask] - cvar[b, mask] for (a, b), mask in zip(pairs, mask_of, strict=True)]
        return np.vstack([gaps, tails.mean(differences, counts)])

    by_tail, by_mean = np.split(settings.estimate(statistic, len(scores.prompts)), 2)
    table = pd.DataFrame(scores.models.to_numpy()[np.array(pairs)], columns=["model_a", "model_b"])
    table["n_prompts"] = np.isfinite(differences).sum(axis=1)
    table[["cvar_difference", "ci_low", "ci_high"]] = by_tail
    table["separable"] = _excludes_zero(by_tail)
    table[["mean_difference", "mean_ci_low", "mean_ci_high"]] = by_mean
    table["mean_separable"] = _excludes_zero(by_mean)
    table[["p_value", "rank_biserial"]] = [signed_rank(row[~np.isnan(row)]) for row in differences]
    return table.assign(p_holm=multipletests(table["p_value"], method="holm")[1])


def _excludes_zero(estimates: np.ndarray) -> np.ndarray:
    """By more than rounding, which is all that sets two saturated tails apart."""
    margin = 10.0**-tails.DECIMALS_OF_GAPS
    return (estimates[:, 1] > margin) | (estimates[:, 2] < -margin)


def concordance(risks: Risks) -> pd.DataFrame:
    """Friedman's test, on the prompts that every model has."""
    blocks = risks.log_risk[:, risks.shared].T
    require(blocks.shape[1] > 1, "There is only one model.")
    require(len(blocks) > 1, "Fewer than two prompts are scored for every model.")
    require(np.ptp(blocks, axis=1).any(), "The models tie on every prompt that they all have.")
    return pd.DataFrame([friedman(blocks)]).assign(n_prompts=len(blocks))


def variance_shares(prompt_risks: pd.DataFrame) -> pd.DataFrame:
    factors = {"model": prompt_risks["model"], "prompt": prompt_risks["item_id"]}
    for name, labels in factors.items():
        require(labels.nunique() > 1, f"There is only one {name}.")
    require(factors["prompt"].duplicated().any(), "No two models share a prompt.")
    require(prompt_risks["log_risk"].nunique() > 1, "Every log-risk is the same.")
    with one_thread():
        shares = two_way_shares(prompt_risks["log_risk"].to_numpy(), factors)
    return pd.DataFrame({"source": list(shares), "share": list(shares.values())})
