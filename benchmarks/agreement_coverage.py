"""Measure how often the 95% intervals of `agreement` cover the truth, and test the R² check.

python benchmarks/agreement_coverage.py [RUNS]

Raters differ in their leniency, in how far they tell items apart and in their noise. Each true
value comes from a very large sample of the same population.
"""

import sys
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from harmspectrum.analyses.agreement.measures import level_correlation
from harmspectrum.analyses.agreement.reliability import variance_shares
from harmspectrum.analyses.explained.checks import chance_r2
from harmspectrum.analyses.explained.units import Units
from harmspectrum.errors import InputError
from harmspectrum.stats.agreement import krippendorff_alpha
from harmspectrum.tables.notes import Notes

DESIGNS = ("dense", "sparse", "batched")
SCALES = ("continuous", "likert", "binary")
RATERS = (5, 10, 100)
LARGE = 1_000_000


def rate(scale, harm, raters, rng):
    """Likert ratings have 40% at the floor, and binary ones 10% positive."""
    leniency, slope, spread = raters
    noise = rng.normal(size=len(harm))
    latent = 0.8 * harm * (1 + 0.25 * slope) + 0.5 * leniency + 0.75 * np.exp(0.2 * spread) * noise
    if scale == "likert":
        return np.digitize(latent, [-0.31, 0.43, 1.05, 1.74]) / 4
    return (latent > 1.57) * 1.0 if scale == "binary" else latent


def simulate(design, scale, n_raters, harm, rng, repeats=1):
    """A sparse design draws three raters for each item, and a batched one a team for each tenth."""
    n_items = len(harm)
    n_teams, size = {
        "dense": (1, n_raters),
        "sparse": (n_items, 3),
        "batched": (10, max(3, n_raters // 10)),
    }[design]
    teams = rng.random((n_teams, n_raters)).argsort(axis=1)[:, :size]
    rater = np.tile(teams[np.arange(n_items) % n_teams].ravel(), repeats)
    item = np.tile(np.repeat(np.arange(n_items), size), repeats)
    rating = rate(scale, harm[item], rng.normal(size=(3, n_raters))[:, rater], rng)
    return pd.DataFrame({"rater": rater, "item": item, "rating": rating})


@cache
def truths(scale):
    rng = np.random.default_rng(0)
    harm, one, another = rng.normal(size=LARGE), *rng.normal(size=(2, 3, LARGE))
    first, again, second = (rate(scale, harm, who, rng) for who in (one, one, another))
    return {
        "interval": np.corrcoef(first, second)[0, 1],
        "icc": np.corrcoef(first, second)[0, 1],
        "ordinal": spearmanr(first, second).statistic,
        "nominal": 1 - np.mean(first != second) / np.mean(first != np.roll(second, 1)),
        "retest": np.corrcoef(first, again)[0, 1],
    }


def coverage(measure, design, scale, n_raters, n_items, runs, seed=1):
    """Return whether each run's interval covers the truth, or NaN where it gives none."""
    cell = [DESIGNS.index(design), SCALES.index(scale), n_raters, n_items]
    rng, truth = np.random.default_rng([seed, *cell]), truths(scale)[measure]
    covered, retest = np.full(runs, np.nan), measure == "retest"
    level = measure if measure in ("ordinal", "nominal") else "interval"
    for run in range(runs):
        ratings = simulate(design, scale, n_raters, rng.normal(size=n_items), rng, 1 + retest)
        if ratings["rating"].nunique() < 2:
            continue
        if (alpha := krippendorff_alpha(ratings, level, retest=retest)).shortfall:
            continue
        try:
            value = variance_shares(ratings)["item"] if measure == "icc" else alpha.value
        except InputError:
            continue
        low, high = alpha.interval(value)
        covered[run] = low <= truth <= high
    return covered


def level_coverage(design, scale, n_raters, n_items, runs):
    """The truth is that of a panel of this size, averaged over panels."""
    rng = np.random.default_rng([2, DESIGNS.index(design), SCALES.index(scale), n_raters, n_items])

    def summary(n):
        harm = rng.normal(size=n)
        level = np.digitize(harm + rng.normal(size=n), np.linspace(-2, 2, 10))
        means = simulate(design, scale, n_raters, harm, rng).groupby("item")["rating"].mean()
        return pd.DataFrame({"harm_level": level, "mean": means})

    truth = np.mean([summary(1000).corr("spearman").iat[0, 1] for _ in range(40)])
    covered = np.full(runs, np.nan)
    for run in range(runs):
        if (items := summary(n_items))["mean"].nunique() > 1:
            _, _, low, high, _ = level_correlation(items, rng, 400, Notes())
            covered[run] = np.nan if np.isnan(low) else low <= truth <= high
    return covered


def r2_rejections(design, scale, crossed, effect, runs):
    """Return whether each run's p-value is 5% or less, for five features of 60 items."""
    rng, rejected = np.random.default_rng([3, DESIGNS.index(design), SCALES.index(scale)]), []
    for _ in range(runs):
        x = rng.normal(size=(60, 5))
        harm = effect * x[:, 0] + np.sqrt(1 - effect**2) * rng.normal(size=60)
        ratings = simulate(design, scale, 10, harm, rng)
        units = Units.of(*(ratings[name].to_numpy() for name in ("rating", "item", "rater")))
        rejected.append(chance_r2(units, x, 0.0, crossed, True, rng, 19)[1] <= 0.05)
    return np.array(rejected, float)


def report(name, cells):
    """Print the rate over all cells, and the range of those where most runs give an answer."""
    table = pd.DataFrame(cells)
    given, rate = table.count().sum(), table.sum().sum() / table.count().sum()
    each = table.mean()[table.count() >= len(table) / 2]
    error = np.sqrt(rate * (1 - rate) / given)
    print(
        f"{name:34} {rate:6.1%} ± {error:.1%}  cells {each.min():.0%} to {each.max():.0%}  "
        f"given in {given / table.size:.0%}",
        flush=True,
    )


def main(runs):
    for measure, scale, n_items in [
        *product(("interval", "icc"), SCALES, (20, 100)),
        *product(("ordinal", "nominal"), ["likert"], (20, 100)),
        *product(["retest"], SCALES, [50]),
    ]:
        # Each run of the ICC fits a mixed model, so it gets half as many.
        n = runs // 2 if measure == "icc" else runs
        cells = {
            k: coverage(measure, k[0], scale, k[1], n_items, n) for k in product(DESIGNS, RATERS)
        }
        report(f"{measure}, {scale}, {n_items} items", cells)
    for scale, n_items in product(SCALES, (20, 100)):
        cells = {
            k: level_coverage(k[0], scale, k[1], n_items, runs)
            for k in [("dense", 5), ("dense", 100), ("sparse", 10)]
        }
        report(f"spearman, {scale}, {n_items} items", cells)
    for crossed, effect in product((True, False), (0, 0.7)):
        cells = {
            k: r2_rejections(*k, crossed, effect, runs) for k in zip(DESIGNS, SCALES, strict=True)
        }
        report(f"R² test, crossed {crossed}, effect {effect}", cells)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
