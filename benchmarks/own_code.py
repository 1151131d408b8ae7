"""Time each statistic that we wrote ourselves beside the library that also offers it.

python benchmarks/own_code.py
"""

import time
import timeit
from itertools import product

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import f1_score, roc_auc_score
from statsmodels.multivariate.factor_rotation import rotate_factors

from harmspectrum.analyses.benchmark import feature_weights
from harmspectrum.stats import nested_ridge
from harmspectrum.stats.classification import f1_terms
from harmspectrum.stats.correlation import auc
from harmspectrum.stats.factors import varimax
from harmspectrum.stats.fixed_effects import two_way_shares
from harmspectrum.stats.permutation import t_statistics
from harmspectrum.stats.rank_tests import signed_rank
from harmspectrum.stats.resampling import draw_positions, resampled_totals
from harmspectrum.stats.threads import one_thread

rng = np.random.default_rng(0)
x, y, flags = rng.normal(size=(150, 62)), rng.random(150), rng.random((150, 39)) < 0.3
truth, said = rng.random((2, 1000)) < 0.5
cells = pd.DataFrame(product(range(100), range(150)), columns=["rater", "item"])
ratings = rng.random(len(cells))
embeddings, targets, folds = (
    rng.normal(size=(2000, 384)),
    rng.random((2000, 1)),
    np.arange(2000) % 5,
)


def nested_by_scikit_learn() -> None:
    for outer, scored, penalty in product(range(5), range(5), nested_ridge.PENALTIES):
        kept = (folds != outer) & (folds != scored)
        Ridge(penalty).fit(embeddings[kept], targets[kept]).predict(embeddings[folds == scored])


def shares_by_statsmodels() -> None:
    for factors in (["rater"], ["item"], ["rater", "item"]):
        dummies = pd.get_dummies(cells[factors], columns=factors, drop_first=True, dtype=float)
        sm.OLS(ratings, sm.add_constant(dummies)).fit()


PAIRS = {
    "t statistics, WLS": (
        lambda: t_statistics(x[:, :13], y, y),
        lambda: sm.WLS(y, sm.add_constant(x[:, :13]), y).fit().tvalues,
    ),
    "AUC, roc_auc_score": (
        lambda: auc(x[:, :39], flags),
        lambda: roc_auc_score(flags, x[:, :39], average=None),
    ),
    "Resampled F1, f1_score": (
        lambda: resampled_totals(np.column_stack(f1_terms(truth, said)), np.arange(1000), rng, 200),
        lambda: [f1_score(truth[at], said[at]) for at in draw_positions(1000, (200, 1000), rng)],
    ),
    "A rater's ridge, RidgeCV": (
        lambda: feature_weights.ridge(x[:100], y[:100], x[100:]),
        lambda: RidgeCV(feature_weights.PENALTIES).fit(x[:100], y[:100]).predict(x[100:]),
    ),
    "Nested ridge, Ridge": (
        lambda: list(nested_ridge.nested_ridge(embeddings, targets, folds, folds >= 0)),
        nested_by_scikit_learn,
    ),
    "Variance shares, OLS": (lambda: two_way_shares(ratings, dict(cells)), shares_by_statsmodels),
}

if __name__ == "__main__":
    for name, pair in PAIRS.items():
        with one_thread():
            timings = [timeit.Timer(each, timer=time.process_time).autorange() for each in pair]
        ours, theirs = (1000 * seconds / calls for calls, seconds in timings)
        print(f"{name:26} {ours:8.2f} ms of CPU, against {theirs:8.2f}: {theirs / ours:.1f} times")

    mixed = np.array([[1, 1], [1, 1], [1, -1], [1, -1]]) / 2
    with np.errstate(divide="ignore"):
        ours, theirs = varimax(mixed), rotate_factors(mixed, "varimax")[0]
    print(f"Two equal factors, the largest loading: {ours.max():.2f}, against {theirs.max():.2f}")
    tied = np.repeat([1.0, -1, 2, -2], [10, 1, 2, 3])
    by_scipy = [stats.wilcoxon(tied, method=method).pvalue for method in ("auto", "exact")]
    print(f"Wilcoxon's p with ties: {signed_rank(tied)[0]:.3f}, against {np.round(by_scipy, 3)}")
