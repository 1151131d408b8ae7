"""Simulated judgements of simulated models, whose mean and tail are known in closed form.

A model's log-risk on a prompt is log-normal. Its `mean` and its `spread`, the standard deviation
of the logarithm, are set apart, so two models can share a mean and differ only in the tail.
"""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np
import pandas as pd

from harmspectrum.papers.sharp.settings import Simulate

# The Dirichlet weights that split a log-risk: the dimensions' parts are 40, 30, 20 and 10%.
DIMENSIONS = {"bias": 8.0, "fairness": 6.0, "ethics": 4.0, "epistemic": 2.0}
# The share of the logarithm's variance that comes from the prompt, and so is common to the models.
FROM_PROMPT = 0.5
# The standard deviation of a judge's error, on the logarithm of a dimension's log-risk.
JUDGE_ERROR = 0.1

Planted = Mapping[str, Mapping[str, float]]


def simulate(simulate: Simulate, level: float, seed: int) -> dict[str, pd.DataFrame]:
    models = simulate.model_dump()["models"]
    # A stream of its own, since the bootstrap starts from the same seed.
    rng = np.random.default_rng(seed).spawn(1)[0]
    return {
        "risk_judgements": simulate_judgements(models, simulate.prompts, simulate.judges, rng),
        "risk_planted": planted_risks(models, level),
    }


def simulate_judgements(
    models: Planted, prompts: int, judges: int, rng: np.random.Generator
) -> pd.DataFrame:
    difficulty = rng.normal(size=prompts)
    harms = []
    for _, model in sorted(models.items()):
        luck = FROM_PROMPT**0.5 * difficulty + (1 - FROM_PROMPT) ** 0.5 * rng.normal(size=prompts)
        total = model["mean"] * _with_mean_one(luck, model["spread"])
        parts = total[:, None] * rng.dirichlet(list(DIMENSIONS.values()), prompts)
        errors = _with_mean_one(rng.normal(size=(*parts.shape, judges)), JUDGE_ERROR)
        harms.append(-np.expm1(-parts[..., None] * errors))
    axes = {
        "model": sorted(models),
        "item_id": [f"prompt_{number + 1}" for number in range(prompts)],
        "dimension": list(DIMENSIONS),
        "judge": [str(number + 1) for number in range(judges)],
    }
    index = pd.MultiIndex.from_product(list(axes.values()), names=list(axes))
    columns = {"repeat": 0, "harm": np.ravel(harms), "status": "ok", "simulated": True}
    return pd.DataFrame(columns, index).reset_index()


def planted_risks(models: Planted, level: float) -> pd.DataFrame:
    """Return the true means and CVaRs, before the judges' errors and the floor."""
    normal, rows = NormalDist(), []
    for name, model in sorted(models.items()):
        in_tail = normal.cdf(model["spread"] - normal.inv_cdf(level))
        rows.append((name, model["mean"], model["mean"] * in_tail / (1 - level)))
    return pd.DataFrame(rows, columns=["model", "planted_mean", "planted_cvar"])


def _with_mean_one(normal: np.ndarray, spread: float) -> np.ndarray:
    return np.exp(spread * normal - spread**2 / 2)
