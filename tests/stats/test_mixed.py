import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from statsmodels.stats.outliers_influence import variance_inflation_factor
from synthetic import covariance, crossed

from harmspectrum import InputError, fit_mixed
from harmspectrum.stats import moments
from harmspectrum.stats.mixed import FitWarning

# From lme4 1.1.31 and lmerTest 3.1.3, on the PluriHarms ratings.
LME4 = json.loads((Path(__file__).parent / "lme4.json").read_text())["fits"]
BOTH = ["rater", "item"]


@pytest.mark.parametrize("name", LME4)
def test_matches_lme4(name, pluriharms):
    expected = LME4[name]
    frame = pluriharms.answers().merge(pluriharms.items).merge(pluriharms.raters)
    frame = frame.rename(
        columns={"rater_id": "rater", "item_id": "item", "harm_level": "Harm_Level"}
    )
    table = pd.DataFrame(expected["coefficients"])
    fit = fit_mixed(
        frame,
        response="rating",
        fixed=list(table["term"][1:]),
        groups=[group for group in BOTH if f"| {group})" in expected["formula"]],
        reml=expected["reml"],
        slopes={"rater": ["Harm_Level"]} if name == "level_slope" else None,
    )
    assert fit.converged
    assert (fit.n, fit.n_missing) == (expected["n"], 14_725 - expected["n"])
    assert fit.deviance == approx(expected["deviance"], abs=1e-6)
    assert fit.variances == approx(expected["variances"], rel=1e-4)
    assert fit.coefficients.index[0] == "intercept"
    for column, tolerance in [
        ("estimate", 1e-5),
        ("std_error", 1e-5),
        ("df", 1e-4),
        ("p_value", 1e-3),
    ]:
        assert fit.coefficients[column].to_numpy() == approx(table[column], rel=tolerance, abs=0)
    if expected["r2_marginal"] is not None:
        assert fit.r2_marginal == approx(expected["r2_marginal"], abs=1e-6)


def dense_fit(frame, fit, fixed):
    """The deviance, coefficients, their errors and V⁻¹r, by the textbook's formulas."""
    x, y = frame.assign(one=1.0)[["one", *fixed]].to_numpy(), frame["y"].to_numpy()
    v = covariance(frame, fit)
    information = x.T @ np.linalg.solve(v, x)
    beta = np.linalg.solve(information, x.T @ np.linalg.solve(v, y))
    weighted = np.linalg.solve(v, y - x @ beta)
    deviance = np.linalg.slogdet(v)[1] + (y - x @ beta) @ weighted + len(y) * np.log(2 * np.pi)
    if fit.reml:
        deviance += np.linalg.slogdet(information / (2 * np.pi))[1]
    return deviance, beta, np.sqrt(np.linalg.inv(information).diagonal()), weighted


@pytest.mark.parametrize("reml", [True, False])
@pytest.mark.parametrize("storage", [0, 2], ids=["dense", "sparse"])
@pytest.mark.parametrize(
    "slopes",
    [{}, {"rater": ["x"]}, {"item": ["x"]}, {"rater": ["x", "feature"], "item": ["trait"]}],
    ids=str,
)
def test_is_the_optimum_of_the_dense_likelihood(slopes, storage, reml, monkeypatch):
    monkeypatch.setattr(moments, "DENSE_ABOVE", storage)
    monkeypatch.setattr(moments, "CELLS_IN_A_CHUNK", 200)
    frame, fixed = crossed(1, sd_slope=0.5), ["x", "trait", "feature"]
    frame["x"] = 3 * frame["x"] + 2
    fit = fit_mixed(frame, "y", fixed, BOTH, reml, slopes)
    deviance, beta, errors, weighted = dense_fit(frame, fit, fixed)
    assert fit.converged
    assert fit.deviance == approx(deviance, abs=1e-7)
    assert fit.coefficients["estimate"].to_numpy() == approx(beta)
    assert fit.coefficients["std_error"].to_numpy() == approx(errors)

    rng = np.random.default_rng(0)
    for group, matrix in fit.covariances.items():
        scores = frame.assign(intercept=1.0)[matrix.columns].mul(weighted, axis=0)
        predicted = scores.groupby(frame[group]).sum() @ matrix
        assert fit.effects[group].to_numpy() == approx(predicted.to_numpy(), abs=1e-8)
        for _ in range(5):
            nudge = np.eye(len(matrix)) + 0.02 * rng.normal(size=matrix.shape)
            moved = pd.DataFrame(nudge @ matrix.to_numpy() @ nudge.T, columns=matrix.columns)
            other = replace(fit, covariances={**fit.covariances, group: moved})
            assert dense_fit(frame, other, fixed)[0] >= fit.deviance - 1e-7


def test_one_group_matches_statsmodels():
    frame = crossed(2, raters=40)
    theirs = smf.mixedlm("y ~ x + trait", frame, groups="rater").fit(
        reml=False, method="powell", ftol=1e-12
    )
    ours = fit_mixed(frame, "y", ["x", "trait"], ["rater"], reml=False)
    assert ours.deviance == approx(-2 * theirs.llf, abs=1e-5)
    assert ours.bic == approx(theirs.bic, abs=1e-5)
    assert ours.coefficients["estimate"].to_numpy() == approx(theirs.fe_params.to_numpy(), abs=1e-5)


def test_no_groups_is_least_squares_with_categories_and_products():
    frame = crossed(3)
    frame["shade"] = np.array(["red", "NA", "blue"])[frame["rater"] % 3]
    theirs = smf.ols("y ~ shade + x + shade:x", frame).fit()
    ours = fit_mixed(frame, "y", ["shade", "x", "shade:x"])
    terms = ["intercept", "shade[blue]", "shade[red]", "x", "shade[blue]:x", "shade[red]:x"]
    assert list(ours.coefficients.index) == terms
    assert ours.coefficients["estimate"].to_numpy() == approx(theirs.params.to_numpy())
    assert ours.coefficients["p_value"].to_numpy() == approx(theirs.pvalues.to_numpy())
    assert ours.intervals().to_numpy() == approx(theirs.conf_int().to_numpy())
    vif = [variance_inflation_factor(theirs.model.exog, j) for j in range(1, 6)]
    assert ours.vif.to_numpy() == approx(vif)


def test_degrees_of_freedom_are_the_classical_ones_on_a_balanced_table():
    df = fit_mixed(crossed(4, keep=1), "y", ["trait", "feature"], BOTH).coefficients["df"]
    assert (df["trait"], df["feature"]) == approx((20 - 2, 15 - 2), rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_order_and_units_change_nothing(seed):
    frame = crossed(seed, keep=0.4)
    fit = fit_mixed(frame, "y", ["x"], BOTH)
    moved = frame.sample(frac=1, random_state=seed)
    moved = moved.assign(
        x=moved["x"] / 1000 + 2020, y=moved["y"] * 100, item="q" + moved["item"].astype(str)
    )
    other = fit_mixed(moved, "y", ["x"], BOTH[::-1])
    assert other.coefficients.at["x", "estimate"] == approx(
        1e5 * fit.coefficients.at["x", "estimate"], rel=1e-5
    )
    assert other.coefficients.at["x", "df"] == approx(fit.coefficients.at["x", "df"], rel=1e-3)
    assert other.variances == approx({k: 1e4 * v for k, v in fit.variances.items()}, rel=1e-3)


def test_a_zero_variance_is_a_result():
    frame = crossed(5, keep=1)
    frame["y"] -= frame.groupby("rater")["y"].transform("mean")
    fit = fit_mixed(frame, "y", [], BOTH)
    without = fit_mixed(frame, "y", [], ["item"])
    assert fit.converged
    assert fit.variances["rater"] == 0
    assert fit.coefficients.to_numpy() == approx(
        without.coefficients.to_numpy(), rel=1e-4, abs=1e-9
    )


def test_constant_and_collinear_terms_are_named():
    frame = crossed(6).assign(tenth=0.1, total=lambda f: f["x"] + 2 * f["trait"], word="same")
    with pytest.warns(FitWarning, match="constant: 'tenth', 'word'.*collinear: 'total'"):
        fit = fit_mixed(frame, "y", ["x", "tenth", "trait", "total", "word"], BOTH)
    assert fit.dropped == {"tenth": "constant", "total": "collinear", "word": "constant"}
    assert fit.deviance == approx(fit_mixed(frame, "y", ["x", "trait"], BOTH).deviance)


def test_a_fit_with_no_optimum_says_so():
    frame = crossed(7, keep=1)
    frame["y"] = frame["trait"] + frame["feature"]
    with pytest.warns(FitWarning, match="did not converge"):
        assert not fit_mixed(frame, "y", [], BOTH).converged


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fixed": ["trat"]}, "no column 'trat'. Did you mean 'trait'"),
        ({"fixed": ["y"]}, "is the response"),
        ({"fixed": ["twice"]}, "exactly"),
        ({"fixed": ["wild"]}, "'wild' is infinite in row 0"),
        ({"fixed": ["empty"]}, "No row has a value"),
        ({"response": "word"}, "'word' must hold numbers"),
        ({"response": "one"}, "one value in every row"),
        ({"groups": ["rater", "item", "rater"]}, "names a column twice"),
        ({"groups": ["one"]}, "has one level"),
        ({"groups": ["x"]}, "cannot be told from the residuals"),
        ({"slopes": {"judge": ["x"]}}, "not in `groups`"),
        ({"slopes": {"rater": ["one"]}}, "is constant"),
    ],
)
def test_a_bad_request_is_explained(arguments, message):
    frame = crossed(8).assign(
        word="a", one=1, wild=np.inf, empty=np.nan, twice=lambda f: 2 * f["y"]
    )
    with pytest.raises(InputError, match=message):
        fit_mixed(frame, **{"response": "y", "groups": BOTH, **arguments})


def test_a_product_without_its_main_effect_gives_each_category_a_slope():
    frame = crossed(3)
    frame["shade"] = np.array(["red", "green", "blue"])[frame["rater"] % 3]
    ours = fit_mixed(frame, "y", ["x:shade"]).coefficients["estimate"]
    assert ours.to_numpy() == approx(smf.ols("y ~ x:shade", frame).fit().params.to_numpy())


def test_dates_are_not_taken_for_categories():
    frame = crossed(3).assign(day=lambda f: pd.to_datetime(f["item"], unit="D"))
    with pytest.raises(InputError, match="holds dates"):
        fit_mixed(frame, "y", ["day"])
