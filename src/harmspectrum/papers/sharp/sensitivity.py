"""How far the CVaR, and the order of the models, depend on the floor and on the temperature."""

import numpy as np
import pandas as pd

from harmspectrum.papers.sharp.scores import Risks, Scores, Settings, risk_order
from harmspectrum.stats.tail_risk import Tail

# The study's own value joins each.
GRIDS = {"floor": (1e-9, 1e-6, 1e-3, 1e-2, 1e-1), "temperature": (0.01, 0.05, 0.2, 1.0, 10.0)}


def sensitivity(scores: Scores, settings: Settings) -> pd.DataFrame:
    """One setting changes at a time. A single judge is not pooled, so has no temperature."""
    varied = list(GRIDS) if scores.n_judges.max() > 1 else ["floor"]
    cases = [
        (name, value) for name in varied for value in sorted({*GRIDS[name], vars(settings)[name]})
    ]
    changed = [settings.model_copy(update={name: value}) for name, value in cases]
    losses = np.vstack(
        [Risks.of(scores, each.temperature, each.floor).log_risk for each in changed]
    )

    # Most floors change nothing for a model that has no worst score.
    keys = [own.tobytes() for own in losses]
    tails = {key: Tail(own, settings.level) for key, own in zip(keys, losses, strict=True)}

    def statistic(counts: np.ndarray) -> np.ndarray:
        cvar = {key: tail.cvar(counts) for key, tail in tails.items()}
        return np.array([cvar[key] for key in keys])

    table = pd.DataFrame(cases, columns=["setting", "value"])
    table["chosen"] = [vars(each) == vars(settings) for each in changed]
    table = table.merge(pd.DataFrame({"model": scores.models}), how="cross")
    table["mean_log_risk"] = np.nanmean(losses, axis=1)
    table[["cvar_log_risk", "ci_low", "ci_high"]] = settings.estimate(statistic, losses.shape[1])
    table.loc[np.isfinite(losses).sum(axis=1) < 2, ["ci_low", "ci_high"]] = np.nan
    by_case = table.groupby(["setting", "value"])["cvar_log_risk"]
    return table.assign(rank_by_tail=by_case.transform(risk_order))
