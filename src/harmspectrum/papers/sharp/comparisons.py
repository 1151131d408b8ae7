"""Which models can be told apart, and whether the model or the prompt matters more."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

from harmspectrum.papers.sharp.scores import Risks, Scores, Settings
from harmspectrum.stats import tail_risk as tails
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.fixed_effects import two_way_shares
from harmspectrum.stats.rank_tests import friedman, signed_rank
from harmspectrum.stats.swap_tests import swap_p_values, swapped_cvars, swapped_means
from harmspectrum.stats.tail_intervals import (
    cvar_correlations,
    cvar_intervals,
    difference_intervals,
)
from harmspectrum.stats.threads import one_thread
from harmspectrum.tables.notes import require


def model_pairs(scores: Scores, risks: Risks, settings: Settings) -> pd.DataFrame:
    """Compare each pair on the prompts that both models have. With under two it has no row."""
    losses, has = risks.log_risk, np.isfinite(risks.log_risk)
    require(len(losses) > 1, "There is only one model.")
    pairs = np.array(
        [(a, b) for a, b in combinations(range(len(has)), 2) if (has[a] & has[b]).sum() > 1]
    )
    require(len(pairs), "No two models share two prompts.")
    by_tail, by_mean = _differences(risks, pairs, settings)
    table = pd.DataFrame(scores.models.to_numpy()[pairs], columns=["model_a", "model_b"])
    table["n_prompts"] = [(has[a] & has[b]).sum() for a, b in pairs]
    table[["cvar_difference", "ci_low", "ci_high"]] = by_tail
    table["separable"] = _excludes_zero(by_tail)
    table[["mean_difference", "mean_ci_low", "mean_ci_high"]] = by_mean
    table["mean_separable"] = _excludes_zero(by_mean)
    for name, observed, swapped in (
        ("cvar", by_tail[:, 0], swapped_cvars(losses, pairs, settings.level)),
        ("mean", by_mean[:, 0], swapped_means(losses, pairs)),
    ):
        rng = np.random.default_rng(settings.seed)
        p_values = swap_p_values(observed, swapped, losses.shape[1], rng, settings.resamples)
        table[f"{name}_p_value"], table[f"{name}_q_value"] = p_values, q_values(p_values)
    gaps = ((losses[a] - losses[b]).round(tails.DECIMALS_OF_GAPS) for a, b in pairs)
    table[["p_value", "rank_biserial"]] = [signed_rank(row[~np.isnan(row)]) for row in gaps]
    return table.assign(p_holm=multipletests(table["p_value"], method="holm")[1])


def _differences(
    risks: Risks, pairs: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Return the pairs' differences in CVaR and in mean, each with its interval."""
    has = np.isfinite(risks.log_risk)
    # A side is a model on a pair's prompts. Where nothing is missing, one serves all its pairs.
    place: dict[tuple[int, bytes], int] = {}
    first, second = np.transpose(
        [
            [place.setdefault((model, (has[a] & has[b]).tobytes()), len(place)) for model in (a, b)]
            for a, b in pairs
        ]
    )
    sides = np.array(
        [
            np.where(np.frombuffer(mask, bool), risks.log_risk[model], np.nan)
            for model, mask in place
        ]
    )

    # With gaps there can be more sides than pairs, and it is then quicker to subtract first.
    gaps = sides[first] - sides[second] if len(sides) > len(pairs) else None

    def mean_gaps(counts: np.ndarray) -> np.ndarray:
        if gaps is not None:
            return tails.mean(gaps, counts)
        means = tails.mean(sides, counts)
        return means[first] - means[second]

    correlation = cvar_correlations(sides, first, second, settings.level)
    cvars = cvar_intervals(
        sides, settings.level, risks.worst, settings.seed, settings.resamples, to_compare=True
    )
    by_tail = difference_intervals(cvars[first], cvars[second], correlation)
    return by_tail, settings.estimate(mean_gaps, sides.shape[1])


def _excludes_zero(estimates: np.ndarray) -> np.ndarray:
    """Mark the intervals that exclude zero by more than rounding. A missing one does not."""
    margin = 10.0**-tails.DECIMALS_OF_GAPS
    return (estimates[:, 1] > margin) | (estimates[:, 2] < -margin)


def concordance(risks: Risks) -> pd.DataFrame:
    """Run Friedman's test, on the prompts that every model has."""
    blocks = risks.log_risk[:, risks.shared].T
    require(blocks.shape[1] > 1, "There is only one model.")
    require(len(blocks) > 1, "Fewer than two prompts are scored for every model.")
    require(np.ptp(blocks, axis=1).any(), "The models tie on every prompt that they all have.")
    return pd.DataFrame([friedman(blocks)]).assign(n_prompts=len(blocks))


def variance_shares(prompt_risks: pd.DataFrame) -> pd.DataFrame:
    """Return the shares that two-way fixed effects fit, and what is left of them beyond noise."""
    factors = {"model": prompt_risks["model"], "prompt": prompt_risks["item_id"]}
    for name, labels in factors.items():
        require(labels.nunique() > 1, f"There is only one {name}.")
    require(factors["prompt"].duplicated().any(), "No two models share a prompt.")
    require(prompt_risks["log_risk"].nunique() > 1, "Every log-risk is the same.")
    with one_thread():
        shares = two_way_shares(prompt_risks["log_risk"].to_numpy(), factors)
    table = pd.DataFrame({"share": shares})
    levels, n = (
        pd.Series({name: each.nunique() for name, each in factors.items()}),
        len(prompt_risks),
    )
    df, residual_df = levels - 1, n - levels.sum() + 1
    table["chance_share"] = df / (n - 1)
    table[["variance_share", "p_value"]] = np.nan
    if residual_df > 0:
        # Henderson's third method. A factor fits noise in proportion to its degrees of freedom.
        noise = max(shares["residual"] / residual_df, np.finfo(float).tiny ** 0.5)
        fitted = table["share"][df.index].round(tails.DECIMALS)
        variances = ((fitted - df * noise) / (residual_df + df)).clip(lower=0)
        variances["residual"] = noise
        table["variance_share"] = variances / variances.sum()
        table.loc[df.index, "p_value"] = stats.f.sf(fitted / df / noise, df, residual_df)
    return table.reset_index(names="source")
