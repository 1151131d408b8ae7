import doctest
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scales import CASES, CROSSED, USUAL, dices_labels, pluriharms_steps, simulate
from scipy import special, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

from harmspectrum import InputError, fit_mixed
from harmspectrum.stats import fitted, laplace, mixed, moments
from harmspectrum.stats.design import build_design
from harmspectrum.stats.families import polygammas
from harmspectrum.stats.mixed import FitWarning, fit_design

pytestmark = pytest.mark.filterwarnings("error::harmspectrum.stats.mixed.FitWarning")

# Both are from glmmTMB 1.1.5, ordinal 2022.11.16 and lmerTest 3.1.3. `benchmarks/families.py
# answers` writes the second.
REAL = json.loads((Path(__file__).parent / "scales.json").read_text())["fits"]
SIMULATED = json.loads((Path(__file__).parent / "families.json").read_text())
FAMILIES = ["binary", "ordinal", "bounded"]


def assert_matches(fit, expected, table):
    ours = fit.coefficients.rename(
        lambda term: term.replace("[", "").replace("]", "").replace("intercept", "(Intercept)")
    )
    assert sorted(ours.index) == sorted(table["term"])
    ours = ours.loc[table["term"]]
    assert fit.converged
    assert fit.deviance == approx(expected["deviance"], abs=1e-3)
    assert list(ours["estimate"]) == approx(list(table["estimate"]), abs=5e-4)
    assert list(ours["std_error"]) == approx(list(table["std_error"]), rel=0.01)
    # R names a nested group from the inside out.
    variances = {":".join(name.split(":")[::-1]): v for name, v in expected["variances"].items()}
    assert {name: fit.variances[name] for name in variances} == approx(variances, rel=2e-3)
    if fit.family == "bounded":
        assert fit.precision == approx(expected["precision"], rel=1e-4)
        assert list(fit.cutpoints) == approx(expected["cutpoints"], abs=5e-4)


@pytest.mark.parametrize("name", REAL)
def test_matches_r_on_real_ratings(name, outside, pluriharms):
    expected = REAL[name]
    if expected["data"] == "dices":
        frame = dices_labels(outside("dices/dices_350_rebuilt.csv.gz"))
    else:
        frame = pluriharms_steps(pluriharms)
    family = name if name in FAMILIES else "gaussian"
    fit = fit_mixed(frame, formula=expected["formula"], family=family)
    assert fit.n == expected["n"]
    assert_matches(fit, expected, pd.DataFrame(expected["coefficients"]))
    if "tests" in expected:
        tests = pd.DataFrame(expected["tests"]).set_index("term")
        assert list(fit.tests.index) == list(tests.index)
        assert fit.tests.to_numpy() == approx(tests.to_numpy(), rel=1e-4)


@pytest.mark.parametrize("name", CASES)
def test_matches_r_on_simulated_ratings(name, monkeypatch):
    monkeypatch.setattr(moments, "CELLS_IN_A_CHUNK", 9000)
    (family, formula, design), expected = CASES[name], SIMULATED[name]
    frame = simulate(family, **design)
    fit = fit_mixed(frame, formula=formula, family=family)
    assert_matches(fit, expected, expected)
    if "predicted" in expected:
        assert list(fit.predict(frame.head(4))) == approx(expected["predicted"], abs=1e-4)
    if "tests" in expected:
        tests = pd.DataFrame(expected["tests"]).set_index("term")
        pd.testing.assert_frame_equal(fit.tests, tests, rtol=1e-3)


def test_no_groups_is_plain_logistic_regression():
    frame = simulate("binary")
    theirs = smf.logit("y ~ shade + x", frame).fit(disp=False)
    ours = fit_mixed(frame, "y", ["shade", "x"], family="binary")
    assert ours.bic == approx(theirs.bic)
    assert list(ours.coefficients["estimate"]) == approx(list(theirs.params), abs=1e-6)
    assert list(ours.coefficients["std_error"]) == approx(list(theirs.bse), rel=1e-4)


def test_an_ordinal_prediction_is_the_mean_of_the_steps_that_occur():
    frame = simulate("ordinal", cuts=(-1, 0, 0, 1))
    theirs = OrderedModel(frame["y"], frame[["x"]], distr="logit").fit(method="newton", disp=False)
    ours = fit_mixed(frame, "y", ["x"], family="ordinal")
    assert list(ours.cutpoints.index) == ["1|2", "2|4", "4|5"]
    assert ours.predict(frame).to_numpy() == approx(theirs.predict() @ [1, 2, 4, 5], abs=1e-5)


def test_a_bounded_prediction_counts_the_ends():
    fit = fit_mixed(simulate("bounded"), formula=USUAL, family="bounded")
    new = pd.DataFrame({"x": [2], "trait": 0, "shade": "blue", "rater": "new", "item": None})
    eta = fit.coefficients["estimate"][["intercept", "x"]] @ [1, 2]
    above_zero, one = special.expit(eta - fit.cutpoints)
    assert fit.predict(new)[0] == approx(one + (above_zero - one) * special.expit(eta))


@pytest.mark.parametrize("ends", [[], [0], [1]], ids=str)
def test_a_bounded_scale_needs_no_rating_at_an_end(ends):
    frame = simulate("bounded").query("0 < y < 1 or y in @ends")
    fit = fit_mixed(frame, "y", ["x"], family="bounded")
    eta = fit.coefficients["estimate"] @ np.array([np.ones(len(frame)), frame["x"]])
    low = special.expit(fit.cutpoints.get("0|between", -np.inf) - eta)
    high = special.expit(eta - fit.cutpoints.get("between|1", np.inf))
    a, b = fit.precision * special.expit([eta, -eta])
    inside = (1 - low - high) * stats.beta.pdf(frame["y"].clip(1e-9, 1 - 1e-9), a, b)
    chances = np.select([frame["y"] == 0, frame["y"] == 1], [low, high], inside)
    assert (len(fit.cutpoints), fit.converged) == (len(ends), True)
    assert fit.deviance == approx(-2 * np.log(chances).sum())


def test_ordered_categories_keep_their_order_and_names():
    frame = simulate("ordinal")
    words = pd.Categorical.from_codes(frame["y"] - 1, list("zyxwv"), ordered=True)
    named = fit_mixed(frame.assign(y=words), formula=USUAL, family="ordinal")
    assert list(named.coefficients.index[:2]) == ["z|y", "y|x"]
    assert named.deviance == approx(SIMULATED["ordinal, dense"]["deviance"], abs=1e-3)


def test_polygammas_match_scipy():
    x = np.logspace(-8, 6, 200)
    for order, ours in enumerate(polygammas(x)):
        assert ours == approx(special.polygamma(order, x), rel=1e-9)


def test_degrees_of_freedom_count_the_levels_that_a_term_compares():
    frame = simulate("binary").assign(shifted=lambda f: f["x"] + f["rater"] ** 2)
    terms = ["trait", "shade", "trait:x", "x", "shifted"]
    fit = fit_mixed(frame, "y", terms, ["rater", "item"], family="binary")
    # The difference between `shifted` and `x` is a fifth term at the level of the 21 raters.
    assert list(fit.coefficients["df"]) == [16, 16, 16, 16, len(frame) - 7, 16, 16]
    assert list(fit.tests.loc["shade", ["df", "df_denominator"]]) == [2, 16]
    row = fit.coefficients.loc["trait"]
    error = row["std_error"] * np.sqrt(21 / 16)
    assert row["p_value"] == approx(2 * stats.t.sf(abs(row["estimate"]) / error, 16))
    assert row["p_value"] == approx(fit.tests.at["trait", "p_value"])
    assert list(fit.intervals().loc["trait"]) == approx(
        stats.t.interval(0.95, 16, row["estimate"], error)
    )


def test_with_few_raters_a_test_is_the_exact_one_on_their_own_logits():
    """With this many items each rater's logit is all but known, and least squares is exact."""
    frame = simulate("binary", raters=10, items=3000, effect=0.6)
    raters = frame.groupby(["rater", "trait", "shade"])["y"].mean().map(special.logit)
    exact = smf.ols("y ~ trait + shade", raters.reset_index()).fit().wald_test_terms(scalar=True)
    ours = fit_mixed(frame, "y", ["trait", "shade"], ["rater"], family="binary").tests["p_value"]
    assert list(ours) == approx(list(exact.table["pvalue"][ours.index]), rel=0.05)


def test_more_terms_than_raters_leave_no_test():
    with pytest.warns(FitWarning, match="'trait'.* cannot be tested"):
        fit = fit_mixed(simulate("binary", raters=4), formula=USUAL, family="binary")
    assert list(fit.tests["p_value"].notna()) == [True, False, False]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("shade", ["red", "blue"])
def test_a_separated_category_gets_no_result_and_spoils_no_other(family, shade):
    frame = simulate(family)
    frame.loc[frame["shade"] == shade, "y"] = frame["y"].min()
    with pytest.warns(FitWarning, match=r"Separation: .*'shade\[red\]' cannot be estimated"):
        fit = fit_mixed(frame, formula=USUAL, family=family)
    without = fit_mixed(frame[frame["shade"] != shade], formula=USUAL, family=family)
    assert ("shade[green]" in fit.separated) == (shade == "blue")
    assert fit.coefficients.loc[fit.separated, ["estimate", "p_value"]].isna().all(axis=None)
    assert fit.intervals().loc[fit.separated].isna().all(axis=None)
    assert np.isnan(fit.tests.at["shade", "p_value"])
    assert "Separation" in repr(fit)
    kept = ["x", "trait"], ["estimate", "std_error"]
    assert fit.coefficients.loc[kept].to_numpy() == approx(
        without.coefficients.loc[kept].to_numpy(), abs=1e-3
    )
    assert fit.predict(frame[frame["shade"] == shade]).max() == approx(frame["y"].min(), abs=1e-6)


@pytest.mark.parametrize("family", ["binary", "ordinal"])
@pytest.mark.parametrize("seed", range(3))
def test_a_term_that_decides_every_rating_is_separation(family, seed):
    frame = simulate(family, seed)
    frame["y"] = np.searchsorted([0] if family == "binary" else [-1, 0, 1], frame["x"])
    with pytest.warns(FitWarning, match="Separation: .*'x'"):
        fit = fit_mixed(frame, formula=USUAL, family=family)
    assert fit.coefficients["p_value"].isna().all()
    assert np.isnan(list(fit.variances.values())).all()


@pytest.mark.parametrize("family", ["gaussian", *FAMILIES])
def test_a_variance_at_zero_is_said(family):
    once = simulate(family)
    frame = pd.concat([once.assign(copy=0), once.assign(copy=1)])
    with pytest.warns(FitWarning, match="variance of 'copy' is estimated at zero"):
        fit = fit_mixed(frame, "y", ["x"], ["item", "copy"], family=family)
    without = fit_mixed(frame, "y", ["x"], ["item"], family=family)
    assert (fit.variances["copy"], fit.converged) == (0, True)
    assert "at zero" in repr(fit)
    assert list(fit.coefficients["std_error"]) == approx(
        list(without.coefficients["std_error"]), rel=1e-3
    )


def test_an_extreme_variance_is_said():
    frame = simulate("binary").assign(y=lambda f: 1 * (f["item"] % 3 == 0))
    with pytest.warns(FitWarning, match="variance of 'item' is extreme"):
        fit = fit_mixed(frame, "y", ["trait"], ["item"], family="binary")
    assert fit.tests["p_value"].isna().all()


def test_a_search_that_stops_short_gives_no_test(monkeypatch):
    monkeypatch.setattr(laplace, "_line_search", lambda point, step: None)
    with pytest.warns(FitWarning, match="did not converge"):
        fit = fit_mixed(simulate("binary"), formula=USUAL, family="binary")
    assert fit.coefficients["p_value"].isna().all()
    assert fit.tests["p_value"].isna().all()
    assert fit.intervals().isna().all(axis=None)


def test_one_design_serves_several_fits_which_can_be_pickled():
    frame = simulate("ordinal")
    design = build_design(frame, "y", ["trait", "x"], ["rater", "item"], {})
    fit = pickle.loads(pickle.dumps(fit_design(design, [0, 2], reml=True, family="ordinal")))
    direct = fit_mixed(frame, formula=f"y ~ x + {CROSSED}", family="ordinal")
    pd.testing.assert_frame_equal(fit.tests, direct.tests)
    assert list(fit.predict(frame.drop(columns="trait"))) == approx(list(direct.predict(frame)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"family": "ordnal"}, "no family 'ordnal'. Did you mean 'ordinal'"),
        ({"family": "binomial"}, "no family 'binomial'"),
        ({"family": "binary"}, "two values, but 'y' has 5.*family='ordinal'"),
        ({"family": "bounded"}, "runs from 1 to 5. Subtract"),
        ({"family": "bounded", "response": "label"}, "Use family='binary'"),
        ({"response": "x"}, "630 different values.*Round it"),
        ({"response": "shade"}, "no order.*ordered=True"),
        ({"response": "one"}, "one value in every row"),
        ({"slopes": {"rater": ["x"]}}, "random intercepts only"),
        ({"groups": ["rater", "item", "batch"]}, "at most two groups"),
    ],
)
def test_a_bad_request_is_explained(arguments, message):
    frame = simulate("ordinal").assign(one=1, label=lambda f: f["y"] > 3)
    with pytest.raises(InputError, match=message):
        fit_mixed(frame, **{"response": "y", "groups": ["rater"], "family": "ordinal", **arguments})


@pytest.mark.parametrize("module", [mixed, fitted])
def test_the_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
