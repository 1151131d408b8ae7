import numpy as np
import pytest
from statsmodels.multivariate.factor import Factor

from harmspectrum.errors import InputError
from harmspectrum.stats.factors import fit_loadings, varimax

PLANTED = np.kron(np.diag([0.85, 0.7, 0.55]), np.ones((4, 1)))


def sample(people):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(people, 12)) * np.sqrt(1 - (PLANTED**2).sum(axis=1))
    return rng.normal(size=(people, 3)) @ PLANTED.T + noise


def test_planted_loadings_come_back_in_order_and_positive():
    assert fit_loadings(sample(5000), 3) == pytest.approx(PLANTED, abs=0.04)


def test_loadings_match_statsmodels():
    scores = sample(200)
    reference = Factor(scores, 3, method="pa").fit(maxiter=5000, tol=1e-10)
    reference.rotate("varimax")
    ours, theirs = fit_loadings(scores, 3), np.real(reference.loadings)
    match = np.linalg.lstsq(theirs, ours)[0].round()
    assert ours == pytest.approx(theirs @ match, abs=1e-4)


def test_the_order_of_the_variables_has_no_bearing():
    scores = sample(200)
    assert fit_loadings(scores[:, ::-1], 3)[::-1] == pytest.approx(
        fit_loadings(scores, 3), abs=1e-6
    )


def test_varimax_leaves_the_worst_rotation_of_equal_factors():
    mixed = np.array([[1, 1], [1, 1], [1, -1], [1, -1]]) * 0.5
    assert np.sort(np.abs(varimax(mixed))) == pytest.approx(np.tile([0, 0.5**0.5], (4, 1)))


def test_what_cannot_be_fitted_is_refused():
    with pytest.raises(InputError, match="4 variables cannot identify 2"):
        fit_loadings(sample(50)[:, :4], 2)
    with pytest.raises(InputError, match="exact combinations"):
        fit_loadings(sample(50)[:, [0, 0, 1, 2]], 1)
