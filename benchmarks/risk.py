"""Time SHARP's analysis at the paper's size, and measure how often its verdicts are right.

python benchmarks/risk.py            # speed, beside scipy.stats.bootstrap
python benchmarks/risk.py verdicts   # how often planted pairs are told apart
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from harmspectrum.papers.sharp.comparisons import model_pairs
from harmspectrum.papers.sharp.profiles import profiles
from harmspectrum.papers.sharp.scores import Risks, Scores, Settings
from harmspectrum.papers.sharp.simulate import planted_risks, simulate_judgements
from harmspectrum.papers.sharp.study import profile_risk
from harmspectrum.stats.tail_risk import Tail

MODELS, PROMPTS, JUDGES, RESAMPLES = 11, 901, 3, 10_000
METHOD = {"level": 0.95, "temperature": 0.2, "floor": 1e-6, "min_judges": 1}
STUDIES = 400


def timed(name: str, work: Callable[[], object]) -> float:
    """The median of three runs."""

    def clocks() -> np.ndarray:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = time.process_time() + children.ru_utime + children.ru_stime
        return np.array([time.perf_counter(), cpu])

    runs = []
    for _ in range(3):
        before = clocks()
        work()
        runs.append(clocks() - before)
    wall, cpu = np.median(runs, axis=0)
    print(f"{wall:6.2f} s, {cpu:6.2f} s of CPU  {name}")
    return cpu


def command(judgements: pd.DataFrame, name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scores.csv")
        judgements.round(4).to_csv(file, index=False)
        options = "--model model --item item_id --score harm --judge judge --dimension dimension"
        line = [sys.executable, "-m", "harmspectrum", "risk", str(file), *options.split()]
        line += ["--scale", "0", "1", "--simulated", "--out", folder]
        timed(name, lambda: subprocess.run(line, check=True, capture_output=True))


def speed() -> None:
    spreads = np.linspace(0.2, 1.2, MODELS)
    models = {f"model_{at}": {"mean": 0.6, "spread": spread} for at, spread in enumerate(spreads)}
    judgements = simulate_judgements(models, PROMPTS, JUDGES, np.random.default_rng(0))
    settings = Settings(**METHOD, resamples=RESAMPLES, seed=0)
    print(f"{len(judgements):,} scores, {RESAMPLES:,} resamples, {os.cpu_count()} cores")
    command(judgements, "the whole command: start, reading, tables, figures and report")
    command(judgements.sample(frac=0.75, random_state=0), "the same with a quarter missing")
    timed("every result table, in memory", lambda: profile_risk(judgements, settings, seed=0))

    losses = Risks.of(Scores.of(judgements, 1), settings.temperature, settings.floor).log_risk
    size = PROMPTS * (1 - settings.level)
    whole, ends = int(size), {}

    def by_partition(sample: np.ndarray, axis: int) -> np.ndarray:
        worst = -np.partition(-sample, whole, axis=axis)
        return (worst[..., :whole].sum(axis) + (size - whole) * worst[..., whole]) / size

    def ours() -> None:
        tails = [Tail(own, settings.level) for own in losses]

        def statistic(counts: np.ndarray) -> np.ndarray:
            return np.array([tail.cvar(counts) for tail in tails])

        ends["ours"] = settings.estimate(statistic, PROMPTS)[:, 1:]

    def peer() -> None:
        options = {"n_resamples": RESAMPLES, "batch": 200, "method": "percentile", "axis": -1}
        result = stats.bootstrap((losses,), by_partition, rng=settings.seed, **options)
        ends["peer"] = np.transpose(result.confidence_interval)

    mine = timed("the CVaR intervals alone", ours)
    ratio = timed("the same by scipy.stats.bootstrap, vectorised", peer) / mine
    gap = np.abs(ends["ours"] - ends["peer"]).max()
    print(f"Ours is {ratio:.1f} times as fast, and the intervals differ by at most {gap:.1g}.")


def verdicts() -> None:
    """Every model has the same mean, and the twins have the same tail."""
    spreads = {"spiky": 1.0, "spiky_twin": 1.0, "steady": 0.3, "steady_twin": 0.3, "uneven": 0.6}
    models = {name: {"mean": 0.6, "spread": spread} for name, spread in spreads.items()}
    truth = planted_risks(models, METHOD["level"]).set_index("model")["planted_cvar"]
    rng, rates = np.random.default_rng(0), {}
    for prompts in (PROMPTS, 200, 40):
        studies = []
        for seed in range(STUDIES):
            settings = Settings(**METHOD, resamples=1000, seed=seed + 1)
            scores = Scores.of(simulate_judgements(models, prompts, JUDGES, rng), 1)
            risks = Risks.of(scores, settings.temperature, settings.floor)
            pairs = model_pairs(scores, risks, settings)
            twins = pairs["model_b"] == pairs["model_a"] + "_twin"
            found = profiles(scores, risks, settings).set_index("model").loc[truth.index]
            studies.append(
                {
                    "unlike tails told apart": pairs["separable"][~twins].mean(),
                    "the same pairs, by their means": pairs["mean_separable"][~twins].mean(),
                    "twins told apart": pairs["separable"][twins].mean(),
                    "CVaR interval covers": truth.between(found["ci_low"], found["ci_high"]).mean(),
                }
            )
        rates[f"{prompts} prompts"] = pd.DataFrame(studies).mean()
    print(f"{STUDIES} simulated studies of each size")
    print(pd.DataFrame(rates).to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    verdicts() if sys.argv[1:] == ["verdicts"] else speed()
