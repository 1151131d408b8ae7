"""Exploratory factor analysis: iterated principal axes, rotated by varimax."""

from itertools import combinations

import numpy as np

from harmspectrum.errors import InputError

MOST_STEPS = 5000
TOLERANCE = 1e-9


def fit_loadings(scores: np.ndarray, count: int) -> np.ndarray:
    """A row for each column of `scores`, which must be complete and vary, and `count` columns.

    Factors come in falling order of variance, and each one's largest loading is positive.
    """
    variables = scores.shape[1]
    # Ledermann's bound: beyond it there are more unknowns than correlations.
    if count >= variables or (variables - count) ** 2 < variables + count:
        raise InputError(f"{variables} variables cannot identify {count} factors. Ask for fewer.")
    loadings = varimax(principal_axes(np.corrcoef(scores, rowvar=False), count))
    loadings = loadings[:, np.argsort(-(loadings**2).sum(axis=0), kind="stable")]
    return loadings * np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(count)])


def principal_axes(correlations: np.ndarray, count: int) -> np.ndarray:
    """Unlike statsmodels' `Factor`, this caps a communality at 1 and refuses a fit that fails."""
    if np.linalg.eigvalsh(correlations)[0] < 1e-8:
        raise InputError("Some variables are exact combinations of others. Leave one of them out.")
    communalities = 1 - 1 / np.diag(np.linalg.inv(correlations))
    reduced = correlations.copy()
    for _ in range(MOST_STEPS):
        np.fill_diagonal(reduced, communalities)
        values, vectors = np.linalg.eigh(reduced)
        if values[-count] < 1e-8:
            raise InputError(f"The correlations hold fewer than {count} factors. Ask for fewer.")
        loadings = vectors[:, -count:] * np.sqrt(values[-count:])
        # Without the cap, a small sample can drive a variable's shared variance up for ever.
        before, communalities = communalities, np.minimum((loadings**2).sum(axis=1), 1)
        if np.abs(communalities - before).max() < TOLERANCE:
            return loadings[:, ::-1]
    raise InputError(f"The fit of {count} factors does not converge. Ask for fewer.")


def varimax(loadings: np.ndarray) -> np.ndarray:
    """Kaiser's rotation of each pair of factors by its best angle, without normalising the rows.

    statsmodels' `rotate_factors` can stall when two factors are equally strong.
    """
    rotated = loadings.copy()
    for _ in range(MOST_STEPS):
        largest = 0.0
        for first, second in combinations(range(rotated.shape[1]), 2):
            plane = rotated[:, first] + 1j * rotated[:, second]
            angle = np.angle((plane**4).mean() - (plane**2).mean() ** 2) / 4
            plane *= np.exp(-1j * angle)
            rotated[:, first], rotated[:, second] = plane.real, plane.imag
            largest = max(largest, abs(angle))
        if largest < TOLERANCE:
            break
    return rotated
