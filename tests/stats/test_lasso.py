import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from sklearn.linear_model import Lasso
from synthetic import crossed

from harmspectrum import fit_mixed, lasso_mixed
from harmspectrum.stats.lasso import solve_lasso
from harmspectrum.stats.mixed import FitWarning

BOTH = ["rater", "item"]


def planted(seed, raters=60, items=50):
    """Six candidates that vary by each of row, rater and item. The first of each has an effect."""
    frame, rng = crossed(seed, raters, items), np.random.default_rng([seed, 1])
    for j in range(6):
        frame[f"row{j}"] = rng.normal(size=len(frame))
        frame[f"rater{j}"] = rng.normal(size=raters)[frame["rater"]]
        frame[f"item{j}"] = rng.normal(size=items)[frame["item"]]
    frame["y"] += 0.2 * frame["row0"] - 0.6 * frame["rater0"] + 0.9 * frame["item0"]
    return frame, list(frame.columns[6:])


@pytest.mark.parametrize("seed", range(10))
def test_the_l1_step_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, 20)) + rng.normal(size=(60, 1))
    y = x[:, :4] @ rng.normal(size=4) + rng.normal(size=60)
    theirs = Lasso(0.05, fit_intercept=False, tol=1e-14, max_iter=100_000).fit(x, y).coef_
    ours = solve_lasso(x.T @ x / 60, x.T @ y / 60, np.full(20, 0.05), rng.normal(size=20))
    assert ours == approx(theirs, abs=1e-7)


def test_the_path_meets_the_optimality_conditions():
    """At the ML variances of the residuals, no score passes the penalty, and kept ones equal it."""
    frame, columns = planted(0, raters=16, items=14)
    chosen = lasso_mixed(frame, "y", columns, BOTH, always=["x"])
    base, x, n = frame.assign(one=1)[["one", "x"]].to_numpy(), frame[columns].to_numpy(), len(frame)
    same = [frame[group].to_numpy()[:, None] == frame[group].to_numpy() for group in BOTH]

    def whitened(theta, *arrays):
        root = np.linalg.cholesky(np.eye(n) + theta[0] ** 2 * same[0] + theta[1] ** 2 * same[1])
        b = np.linalg.solve(root, base)
        each = (np.linalg.solve(root, array) for array in arrays)
        return 2 * np.log(root.diagonal()).sum(), *(a - b @ np.linalg.lstsq(b, a)[0] for a in each)

    def deviance(theta, rest):
        log_det, residuals = whitened(theta, rest)
        return log_det + n * np.log(residuals @ residuals)

    points = chosen.penalised.iloc[:: len(chosen.penalised) // 4]
    assert points.ne(0).sum(axis=1).nunique() > 3
    for penalty, beta in zip(points.index, points.to_numpy(), strict=True):
        rest = frame["y"].to_numpy() - x @ beta
        theta = minimize(deviance, [1, 1], args=(rest,)).x
        _, residuals, white = whitened(theta, rest, x)
        z = white.T @ residuals / np.linalg.norm(white, axis=0) / np.sqrt(np.mean(residuals**2))
        assert abs(z).max() == approx(penalty, rel=2e-3)
        assert z[beta != 0] == approx(penalty * np.sign(beta[beta != 0]), rel=2e-3)


def test_planted_terms_are_recovered_at_every_level():
    kept = [set(lasso_mixed(*_arguments(seed)).selected) for seed in range(6)]
    truth = {"row0", "rater0", "item0"}
    assert all(truth <= each for each in kept)
    assert sum(len(each - truth) for each in kept) <= 3


def _arguments(seed):
    frame, columns = planted(seed)
    return frame, "y", columns, BOTH, ["x"]


def test_the_choice_has_the_lowest_bic_and_the_refit_has_no_penalty():
    frame, columns = planted(1)
    chosen = lasso_mixed(frame, "y", columns, BOTH)
    refit = fit_mixed(frame, "y", chosen.selected, BOTH, reml=False)
    assert chosen.path["penalty"].is_monotonic_decreasing
    assert chosen.path["n_terms"][0] == 0
    assert chosen.path["bic"].min() == approx(refit.bic)
    assert chosen.fit.coefficients.to_numpy() == approx(refit.coefficients.to_numpy(), rel=1e-4)


def test_shares_that_sum_to_one_and_a_constant():
    frame = crossed(2, 30, 60)
    shares = np.random.default_rng(0).dirichlet(np.ones(3), 60)[frame["item"]]
    frame[["a", "b", "c"]] = shares
    frame = frame.assign(y=frame["y"] + shares @ [6, 0, -6], flat=2.0)
    with pytest.warns(FitWarning, match="constant: 'flat'"):
        chosen = lasso_mixed(frame, "y", ["a", "b", "c", "flat"], BOTH)
    assert len(chosen.selected) == 2
    assert chosen.fit.deviance == approx(fit_mixed(frame, "y", ["a", "b"], BOTH, False).deviance)


def test_more_candidates_than_rows():
    frame, rng = crossed(3, 10, 10), np.random.default_rng(0)
    noise = {f"n{j}": rng.normal(size=len(frame)) for j in range(90)}
    frame = frame.assign(y=frame["y"] + 2 * frame["x"], **noise)
    assert "x" in lasso_mixed(frame, "y", ["x", *noise], BOTH).selected


def test_nothing_to_choose_among():
    chosen = lasso_mixed(crossed(4), "y", [], BOTH, always=["x"])
    assert chosen.selected == []
    assert list(chosen.fit.coefficients.index) == ["intercept", "x"]
