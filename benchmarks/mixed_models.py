"""Time the mixed-model solver beside lme4 and statsmodels, and at scale.

python benchmarks/mixed_models.py [traits] [sparse] [lasso] [million]

The peers need Rscript with lme4 (Debian: r-cran-lme4). `traits` and `lasso` read the tables that
`snakemake paper` leaves. Our times include Satterthwaite's degrees of freedom; the peers' do not.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from harmspectrum import fit_mixed, lasso_mixed
from harmspectrum.analyses.regressions.predictors import predictors
from harmspectrum.tables.study import Study

HERE = Path(__file__).resolve().parent
GROUPS = ["rater", "item"]


def timed(call, repeats):
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), result


def beside_lme4(name, frame, fixed, repeats):
    ours, fit = timed(lambda: fit_mixed(frame, "rating", fixed, GROUPS), 4 * repeats**2 + 1)
    formula = f"rating ~ {' + '.join(fixed)} + (1 | rater) + (1 | item)"
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        frame.to_csv(file.name, index=False)
        command = ["Rscript", HERE / "lme4.R", file.name, formula, str(repeats)]
        theirs, deviance = map(float, subprocess.check_output(command, text=True).split())
    print(
        f"{name}: ours {ours:.4f} s, lme4 {theirs:.2f} s, {theirs / ours:.0f} times; "
        f"our deviance less theirs {fit.deviance - deviance:.1e}"
    )
    return ours


def released():
    folder = HERE.parent / "results" / "pluriharms"
    tables = (
        pd.read_parquet(folder / f"{name}.parquet") for name in ("items", "raters", "ratings")
    )
    return predictors(Study(*tables))


def simulated(rows, raters, items, traits=3):
    """Some raters and items are far busier than others, as in crowdsourced data."""
    rng = np.random.default_rng(0)
    weights = np.outer(rng.lognormal(0, 0.7, raters), rng.lognormal(0, 0.7, items)).ravel()
    cells = np.argpartition(rng.exponential(size=len(weights)) / weights, rows)[:rows]
    rater, item = np.divmod(cells, items)
    columns = {f"trait{j}": rng.normal(size=raters)[rater] for j in range(traits)}
    chance = 0.4 * rng.normal(size=raters)[rater] + 0.6 * rng.normal(size=items)[item]
    rating = 0.1 * columns["trait0"] + chance + rng.normal(size=rows)
    return pd.DataFrame({"rater": rater, "item": item, "rating": rating, **columns}), list(columns)


def traits():
    import statsmodels.formula.api as smf

    data = released()
    frame = (
        data.frame[[*GROUPS, "rating", *data.traits]].dropna().astype(dict.fromkeys(GROUPS, str))
    )
    ours = beside_lme4("The crossed trait model", frame, data.traits, repeats=5)
    components = {group: f"0 + C({group})" for group in GROUPS}
    formula = f"rating ~ {' + '.join(data.traits)}"
    with warnings.catch_warnings(action="ignore"):
        theirs, _ = timed(
            lambda: smf.mixedlm(
                formula, frame, groups=np.ones(len(frame)), vc_formula=components
            ).fit(),
            1,
        )
    print(f"  statsmodels {theirs:.1f} s, {theirs / ours:,.0f} times")


def sparse():
    beside_lme4("75,000 ratings, 3,000 raters, 1,100 items", *simulated(75_000, 3000, 1100), 1)


def lasso():
    data = released()
    terms = list(data.trait_by_feature())
    seconds, chosen = timed(
        lambda: lasso_mixed(data.frame, "rating", terms, GROUPS, data.traits), 3
    )
    print(f"The Lasso over {len(terms)} terms: {seconds:.1f} s for {len(chosen.path)} penalties")


def at_scale(rows):
    frame, fixed = simulated(rows, 3000, 1100, traits=13)
    seconds, _ = timed(lambda: fit_mixed(frame, "rating", fixed, GROUPS), 1)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def million():
    for rows in (500_000, 1_000_000, 2_000_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            seconds, megabytes = fresh.submit(at_scale, rows).result()
        print(f"{rows:,} ratings, 3,000 by 1,100, 13 traits: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    for benchmark in (million, traits, sparse, lasso):
        if benchmark.__name__ in (sys.argv[1:] or [benchmark.__name__]):
            benchmark()
