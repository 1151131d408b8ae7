import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scales import simulate

from harmspectrum import InputError, fit_mixed
from harmspectrum.stats.formula import parse_formula

FRAME = simulate("gaussian")


@pytest.mark.parametrize(
    ("text", "fixed", "slopes"),
    [
        ("y ~ a * b + (1 + x | r) + (1 | i)", ["a", "b", "a:b"], {"r": ["x"], "i": []}),
        ("y~(x|r)+a+(1|i)+b", ["a", "b"], {"r": ["x"], "i": []}),
        ("y ~ (1 | r)", [], {"r": []}),
        ("y ~ 1 + (1 | s/r)", [], {"s": [], "s:r": []}),
        ("y ~ (a + b)^2 - a + (1 + log(x) | r)", ["b", "a:b"], {"r": ["log(x)"]}),
        ("y ~ `a | (b` + (1 | `who ~ is`)", ["a | (b"], {"who ~ is": []}),
    ],
)
def test_reads_lme4s_notation(text, fixed, slopes):
    formula = parse_formula(text)
    assert (formula.response, formula.fixed, formula.slopes) == ("y", fixed, slopes)


def test_expressions_are_computed_for_new_rows_as_for_the_fitted_ones():
    frame = FRAME.assign(code=FRAME["item"] % 3, y=FRAME["y"] + 20)
    frame.loc[5, ["x", "trait"]] = np.nan
    theirs = smf.ols("np.log(y) ~ C(code) * center(trait) + I((x + 1) ** 2)", frame.dropna()).fit()
    ours = fit_mixed(frame, formula="log(y) ~ factor(code) * center(trait) + I((x + 1)^2)")
    new = frame.drop(columns="y").iloc[[600, 5, 3, 3]]
    assert ours.n_missing == 1
    predicted = pickle.loads(pickle.dumps(ours)).predict(new)
    assert list(predicted.index) == [600, 5, 3, 3]
    assert list(predicted) == approx(list(theirs.fittedvalues.reindex(new.index)), nan_ok=True)


def test_a_prediction_adds_the_effects_of_known_levels_only():
    fit = fit_mixed(
        simulate("gaussian", sd_slope=0.6), formula="y ~ x + (1 + x | rater) + (1 | batch:item)"
    )
    new = pd.DataFrame({"x": 2, "rater": [3, 99, None], "batch": "b", "item": [99, 1, None]})
    typical = fit.coefficients["estimate"] @ [1, 2]
    rater = fit.effects["rater"].loc[3] @ [1, 2]
    item = fit.effects["batch:item"].at["b:1", "intercept"]
    assert list(fit.predict(new)) == approx([typical + rater, typical + item, typical])


def test_what_cannot_be_predicted_is_explained():
    fit = fit_mixed(FRAME, formula="y ~ x + shade + (1 | rater)")
    with pytest.raises(InputError, match="'pink', which the model was not fitted to"):
        fit.predict(FRAME.assign(shade="pink"))
    with pytest.raises(InputError, match="no column 'x'"):
        fit.predict(FRAME.drop(columns="x"))
    with pytest.raises(InputError, match=r"no column 'rater'.*None"):
        fit.predict(FRAME.drop(columns="rater"))


def test_any_coefficients_can_be_tested_together():
    theirs = smf.ols("y ~ x + shade + trait", FRAME).fit()
    f, p_value, df = theirs.compare_f_test(smf.ols("y ~ x", FRAME).fit())
    ours = fit_mixed(FRAME, formula="y ~ x + shade + trait")
    assert list(ours.test(["shade", "trait"])) == approx([df, theirs.df_resid, f, p_value])
    with pytest.raises(InputError, match=r"no term 'trat'. Did you mean 'trait'"):
        ours.test(["trat"])


def test_a_term_averaged_over_an_empty_cell_has_no_test():
    frame = FRAME.query("shade != 'red' or batch != 'f'")
    with pytest.warns(match="Left out"):
        tests = fit_mixed(frame, formula="y ~ shade * batch").tests
    assert list(tests["df"]) == [2, 5, 9]
    assert list(tests["p_value"].notna()) == [False, False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y + x", "needs one '~'"),
        ("~ x", "one response"),
        ("y ~ x +", "Cannot read the formula"),
        ("y ~ (x + (1 | rater)", "Cannot read the formula"),
        ("y ~ x + 1 | rater", "brackets of its own"),
        ("y ~ x * (1 | rater)", "brackets of its own"),
        ("y ~ 0 + x", "intercept is always fitted"),
        ("y ~ (0 + x | rater)", "intercept is always fitted"),
        ("y ~ (x || rater)", "always correlated"),
        ("y ~ (1 | rater) + (x | rater)", "two random terms for 'rater'"),
        ("y ~ (1 | )", "no group"),
        ("y ~ trat", "no column 'trat'. Did you mean 'trait'"),
        ("y ~ log(nothing)", r"Cannot compute 'log\(nothing\)'"),
        ("y ~ poly(x, 2)", "gives 2 columns"),
    ],
)
def test_a_bad_formula_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        fit_mixed(FRAME, formula=text)


def test_a_model_is_given_in_one_way():
    with pytest.raises(InputError, match="one or the other"):
        fit_mixed(FRAME, groups=["rater"], formula="y ~ x")
    with pytest.raises(InputError, match="give formula="):
        fit_mixed(FRAME, "y ~ x")
