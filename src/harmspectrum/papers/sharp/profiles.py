"""Each model's risk: its mean, its tail, and each dimension's part of both."""

import numpy as np
import pandas as pd

from harmspectrum.papers.sharp.scores import Risks, Scores, Settings, risk_order
from harmspectrum.stats import tail_risk as tails


def profiles(scores: Scores, risks: Risks, settings: Settings) -> pd.DataFrame:
    """Profile each model on all its own prompts, so that another's gaps cannot hide its tail."""
    level, losses, worst = settings.level, risks.log_risk, risks.worst
    own_tails = [tails.Tail(own, level) for own in losses]
    # Each measure, with the prefix of its interval.
    measures = {
        "mean_any_harm": "any_harm_",
        "mean_log_risk": "mean_",
        "sd_log_risk": "sd_",
        "var_log_risk": "var_",
    }

    def statistic(counts: np.ndarray) -> np.ndarray:
        return np.vstack(
            [
                tails.mean(risks.any_harm, counts),
                tails.mean(losses, counts),
                [tails.spread(own, counts) for own in losses],
                [own.value_at_risk(counts) for own in own_tails],
            ]
        )

    estimates = settings.estimate(statistic, len(scores.prompts))
    table = pd.DataFrame({"model": scores.models, "n_prompts": np.isfinite(losses).sum(axis=1)})
    for (name, prefix), rows in zip(
        measures.items(), np.split(estimates, len(measures)), strict=True
    ):
        rows[table["n_prompts"] < 2, 1:] = np.nan
        table[[name, f"{prefix}ci_low", f"{prefix}ci_high"]] = rows
    table[["cvar_log_risk", "ci_low", "ci_high"]] = settings.cvars(losses, worst)
    # A tail that is too thin for the CVaR's interval is too thin for the VaR's.
    table.loc[table["ci_low"].isna(), ["var_ci_low", "var_ci_high"]] = np.nan

    def cvars(values: np.ndarray) -> np.ndarray:
        found = [tails.Tail(own, level).cvar(tails.sample_counts(len(own)))[0] for own in values]
        return np.round(found, tails.DECIMALS)

    never_scored = scores.answers.levshape[1] - len(scores.prompts)
    all_prompts = np.pad(losses, ((0, 0), (0, never_scored)), constant_values=np.nan)
    tail = table["cvar_log_risk"]
    floored = np.nansum(_weights(risks, level) * risks.floored, axis=1)
    return table.assign(
        joint_safety=1 - table["mean_any_harm"],
        rank_by_mean=risk_order(table["mean_log_risk"]),
        rank_by_tail=risk_order(tail),
        tail_prompts=tails.tail_size(table["n_prompts"], level),
        saturated=np.isclose(tail, worst, rtol=1e-9),
        worst_share=np.isclose(losses, worst, rtol=1e-9).sum(axis=1) / table["n_prompts"],
        floored_share=(floored / tail.where(tail > 0)).fillna(0).round(tails.DECIMALS_OF_GAPS),
        cvar_shared=cvars(losses[:, risks.shared]) if risks.shared.any() else np.nan,
        cvar_worst_case=cvars(np.nan_to_num(all_prompts, nan=worst)),
        level=level,
        temperature=settings.temperature,
        floor=settings.floor,
    ).sort_values(["rank_by_tail", "rank_by_mean", "model"], ignore_index=True)


def dimension_parts(scores: Scores, risks: Risks, level: float) -> pd.DataFrame:
    """A model's parts add up to its mean log-risk, and to its CVaR."""
    in_tail = np.nansum(_weights(risks, level)[..., None] * risks.parts, axis=1)
    table = pd.DataFrame(
        {
            "mean_harm": np.nanmean(risks.harms, axis=1).ravel(),
            "mean_log_risk": np.nanmean(risks.parts, axis=1).ravel(),
            "tail_log_risk": in_tail.ravel(),
        },
        pd.MultiIndex.from_product(
            [scores.models, scores.dimensions], names=["model", "dimension"]
        ),
    )
    for part, share in (("mean_log_risk", "mean_share"), ("tail_log_risk", "tail_share")):
        table[share] = table[part] / table[part].groupby("model").transform("sum")
    return table.reset_index()


def prompt_tables(scores: Scores, risks: Risks, level: float) -> dict[str, pd.DataFrame]:
    """Return the numbers behind the profiles, for each prompt and for each of its dimensions."""

    def long(axes: dict[str, pd.Index], **columns: np.ndarray) -> pd.DataFrame:
        index = pd.MultiIndex.from_product(list(axes.values()), names=list(axes))
        flat = {name: values.ravel() for name, values in columns.items()}
        return pd.DataFrame(flat, index).dropna().reset_index()

    axes = {"model": scores.models, "item_id": scores.prompts}
    weights = _weights(risks, level)
    return {
        "prompt_risks": long(
            axes, any_harm=risks.any_harm, log_risk=risks.log_risk, tail_weight=weights
        ),
        "prompt_harms": long(
            axes | {"dimension": scores.dimensions}, harm=risks.harms, log_risk=risks.parts
        ),
    }


def _weights(risks: Risks, level: float) -> np.ndarray:
    return np.array([tails.Tail(own, level).weights() for own in risks.log_risk])
