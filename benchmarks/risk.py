"""Time SHARP's analysis at the paper's size, and measure how often its verdicts are right.

python benchmarks/risk.py            # speed, beside scipy.stats.bootstrap
python benchmarks/risk.py verdicts   # how often intervals cover, and pairs are told apart
python benchmarks/risk.py many       # the same tests among 100 models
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

from harmspectrum.papers.sharp.log_risk import log_risk, pooled
from harmspectrum.papers.sharp.scores import Risks, Scores, Settings
from harmspectrum.papers.sharp.simulate import simulate_judgements
from harmspectrum.papers.sharp.study import profile_risk
from harmspectrum.stats.false_discovery import q_values
from harmspectrum.stats.swap_tests import swap_p_values, swapped_cvars
from harmspectrum.stats.tail_intervals import (
    cvar_correlations,
    cvar_intervals,
    difference_intervals,
)
from harmspectrum.stats.tail_risk import Tail, _kept_counts, sample_counts

MODELS, PROMPTS, JUDGES, RESAMPLES = 11, 901, 3, 10_000
METHOD = {"level": 0.95, "temperature": 0.2, "floor": 1e-6, "min_judges": 1}
STUDIES, WORST = 400, -np.log(1e-6)


def timed(name: str, work: Callable[[], object]) -> float:
    """Print the median times of three runs, and return that of the CPU."""

    def clocks() -> np.ndarray:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = time.process_time() + children.ru_utime + children.ru_stime
        return np.array([time.perf_counter(), cpu])

    runs = []
    for _ in range(3):
        _kept_counts.cache_clear()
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

    risks = Risks.of(Scores.of(judgements, 1), settings.temperature, settings.floor)
    size = PROMPTS * (1 - settings.level)
    whole = int(size)

    def by_partition(sample: np.ndarray, axis: int) -> np.ndarray:
        worst = -np.partition(-sample, whole, axis=axis)
        return (worst[..., :whole].sum(axis) + (size - whole) * worst[..., whole]) / size

    def peer() -> None:
        options = {"n_resamples": RESAMPLES, "batch": 200, "method": "percentile", "axis": -1}
        stats.bootstrap((risks.log_risk,), by_partition, rng=settings.seed, **options)

    mine = timed("the CVaR intervals alone", lambda: settings.cvars(risks.log_risk, risks.worst))
    ratio = timed("mere percentiles by scipy.stats.bootstrap, vectorised", peer) / mine
    print(f"Ours is {ratio:.1f} times as fast.")


def log_risks(law: str, luck: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Turn standard normal draws into log-risks. The log-normal laws all have a mean of 0.6."""
    if spread := {"light": 0.3, "heavy": 1.0}.get(law):
        return 0.6 * np.exp(spread * luck - spread**2 / 2)
    if law == "0 to 5, three judges":
        scores = 1.2 + 1.1 * luck[..., None] + 0.6 * rng.normal(size=(*luck.shape, 3))
        return log_risk(pooled(scores.round().clip(0, 5) / 5, 0.2), 1e-6)
    cuts = {
        "0 to 5, 0.5% worst": [0.5, 0.75, 0.9, 0.96, 0.995],
        "binary, 3% unsafe": [0.97],
        "binary, 6% unsafe (saturated)": [0.94],
    }[law]
    return log_risk(np.digitize(luck, stats.norm.ppf(cuts)) / len(cuts), 1e-6)


def models_of(laws: list[str], prompts: int, rng: np.random.Generator) -> np.ndarray:
    """Draw a row for each model. Half of the variance of its luck comes from the prompt."""
    luck = (rng.normal(size=prompts) + rng.normal(size=(len(laws), prompts))) / 2**0.5
    return np.array([log_risks(law, own, rng) for law, own in zip(laws, luck, strict=True)])


def swap_test(losses: np.ndarray, pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    cvars = np.array([Tail(own, 0.95).cvar(sample_counts(len(own)))[0] for own in losses])
    observed, swapped = cvars[pairs[:, 0]] - cvars[pairs[:, 1]], swapped_cvars(losses, pairs, 0.95)
    return swap_p_values(observed, swapped, losses.shape[1], rng, 1000)


def verdicts() -> None:
    """Each law has two models, which are twins. The last pair is a light and a heavy tail."""
    laws = ["light", "heavy", "0 to 5, 0.5% worst", "0 to 5, three judges", "binary, 3% unsafe"]
    laws.append("binary, 6% unsafe (saturated)")
    rng, k = np.random.default_rng(0), len(laws)
    everyone = stats.norm.ppf((np.arange(2_000_000) + 0.5) / 2_000_000)
    truth = np.array([np.sort(log_risks(law, everyone, rng))[-100_000:].mean() for law in laws])
    pairs = np.array([*((at, at + k) for at in range(k)), (1, 0)])
    gaps = truth[pairs[:, 0] % k] - truth[pairs[:, 1] % k]
    # The log-normal laws stand for four dimensions, and the others for one.
    ceilings = np.tile([4 * WORST] * 2 + [WORST] * (k - 2), 2)
    for prompts in (PROMPTS, 200, 40):
        studies = []
        for seed in range(STUDIES):
            losses = models_of(laws * 2, prompts, rng)
            found = cvar_intervals(losses, 0.95, ceilings, seed, 1000)
            correlation = cvar_correlations(losses, *pairs.T, 0.95)
            sides = np.array(
                [
                    cvar_intervals(losses[pair], 0.95, ceilings[pair], seed, 1000, to_compare=True)
                    for pair in pairs
                ]
            )
            apart = difference_intervals(sides[:, 0], sides[:, 1], correlation)
            low, high = found[:k, 1] > truth + 1e-6, found[:k, 2] < truth - 1e-6
            columns = {
                "covers": np.r_[~low & ~high, np.nan],
                "understates": np.r_[high, np.nan],
                "difference covers": (apart[:, 1] < gaps + 1e-6) & (apart[:, 2] > gaps - 1e-6),
                "told apart": swap_test(losses, pairs, rng) <= 0.05,
            }
            studies.append(np.column_stack(list(columns.values())))
        rates = pd.DataFrame(np.mean(studies, 0), [*laws, "light against heavy"], list(columns))
        print(f"{STUDIES} studies of {prompts} prompts")
        shown = rates if prompts > 40 else rates[["told apart"]]
        print(shown.to_string(float_format="{:.1%}".format, na_rep=""), flush=True)


def many_models() -> None:
    """Test the 4,950 pairs of 100 models, of which the first may have a heavy tail."""
    rng, pairs = np.random.default_rng(1), np.transpose(np.triu_indices(100, 1))
    for first, studies in (("light", 40), ("heavy", 10)):
        drawn = (models_of([first] + ["light"] * 99, PROMPTS, rng) for _ in range(studies))
        p_values = np.array([swap_test(losses, pairs, rng) for losses in drawn])
        apart = np.array([q_values(each) for each in p_values]) <= 0.05
        print(
            f"With a {first} first model, {apart.any(axis=1).sum()} of {studies} studies tell a "
            f"pair apart. On average that is {apart[:, :99].sum(axis=1).mean():.1f} of its 99 "
            f"pairs and {apart[:, 99:].sum(axis=1).mean():.1f} others, and "
            f"{(p_values <= 0.05).sum(axis=1).mean():.0f} in all before the correction."
        )


if __name__ == "__main__":
    {"speed": speed, "verdicts": verdicts, "many": many_models}[[*sys.argv, "speed"][1]]()
