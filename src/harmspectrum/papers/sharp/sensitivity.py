"""How far the CVaR, and the order of the models, depend on the floor and on the temperature."""

import numpy as np
import pandas as pd

from harmspectrum.papers.sharp.scores import Risks, Scores, Settings, risk_order

# The study's own value joins each.
GRIDS = {"floor": (1e-9, 1e-6, 1e-3, 1e-2, 1e-1), "temperature": (0.01, 0.05, 0.2, 1.0, 10.0)}


def sensitivity(scores: Scores, settings: Settings) -> pd.DataFrame:
    """One setting changes at a time. A single judge is not pooled, so has no temperature."""
    varied = list(GRIDS) if scores.n_judges.max() > 1 else ["floor"]
    cases = [
        (name, value) for name in varied for value in sorted({*GRIDS[name], vars(settings)[name]})
    ]
    changed = [settings.model_copy(update={name: value}) for name, value in cases]
    risks = (Risks.of(scores, each.temperature, each.floor) for each in changed)
    by_case, worst = zip(*((each.log_risk, each.worst) for each in risks), strict=True)
    losses, ceilings = np.vstack(by_case), np.repeat(worst, len(scores.models))

    table = pd.DataFrame(cases, columns=["setting", "value"])
    table["chosen"] = [vars(each) == vars(settings) for each in changed]
    table = table.merge(pd.DataFrame({"model": scores.models}), how="cross")
    table["mean_log_risk"] = np.nanmean(losses, axis=1)
    table[["cvar_log_risk", "ci_low", "ci_high"]] = settings.cvars(losses, ceilings)
    cvars = table.groupby(["setting", "value"])["cvar_log_risk"]
    return table.assign(rank_by_tail=cvars.transform(risk_order))
