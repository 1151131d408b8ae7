"""From a frame and column names to the moments of a mixed model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, suggestion
from harmspectrum.stats.moments import Moments, accumulate, chunks

# The smaller factor's equations are solved as one dense matrix.
MOST_DENSE_EFFECTS = 10_000
MOST_CATEGORIES = 500
# A term is collinear when the terms before it leave less than this share of its variance.
COLLINEAR_BELOW = 1e-10


@dataclass(frozen=True)
class Factor:
    name: str
    levels: pd.Index
    terms: list[str]  # "intercept", then the slopes
    unscale: np.ndarray  # turns effects on the standardised slopes into the user's units


@dataclass(frozen=True)
class Design:
    """W = [1, terms, response], with every column but the first centred and scaled."""

    terms: list[str]  # "intercept" first
    sources: list[str]  # the entry of `fixed` that each term came from
    centre: np.ndarray
    scale: np.ndarray  # 0 for a constant column
    factors: list[Factor]  # the larger first
    moments: Moments
    n_missing: int

    def independent(self, columns: Sequence[int]) -> tuple[list[int], dict[str, str]]:
        """The columns that add something to those before them, and why each other does not."""
        gram = self.moments.gram[np.ix_(columns, columns)] / self.moments.n
        lower = np.zeros_like(gram)
        kept, dropped = [], {}
        for j, column in enumerate(columns):
            rest = gram[j:, j] - lower[j:, :j] @ lower[j, :j]
            if rest[0] > COLLINEAR_BELOW:
                lower[j:, j] = rest / np.sqrt(rest[0])
                kept.append(column)
            else:
                dropped[self.terms[column]] = "collinear" if self.scale[column] else "constant"
        return kept, dropped


def build_design(
    frame: pd.DataFrame,
    response: str,
    fixed: Sequence[str],
    groups: Sequence[str],
    slopes: Mapping[str, Sequence[str]],
) -> Design:
    """Rows that lack any named column are left out, and counted."""
    parts = {term: _parts(term, frame) for term in fixed}
    predictors = list(dict.fromkeys(name for names in parts.values() for name in names))
    used = [response, *predictors, *groups, *(name for names in slopes.values() for name in names)]
    _check_names(frame, used, response, predictors, groups, slopes)
    columns = {name: frame[name] for name in used}
    missing = np.logical_or.reduce([column.isna().to_numpy() for column in columns.values()])
    if missing.all():
        raise InputError(
            "No row has a value in every column of the model. Leave out empty columns."
        )
    if missing.any():
        columns = {name: column[~missing] for name, column in columns.items()}
    n = len(columns[response])

    # Every term is a product of two base columns, the first of which is all ones.
    base, places = [np.ones(n)], {}
    for name in predictors:
        coded = _coded(columns[name])
        places[name] = [(label, len(base) + j) for j, label in enumerate(coded)]
        base += coded.values()
    terms, sources, pairs = ["intercept"], ["intercept"], [(0, 0)]
    for source, names in parts.items():
        for chosen in product(*(places[name] for name in names)):
            terms.append(":".join(label for label, _ in chosen))
            sources.append(source)
            pairs.append((chosen[0][1], chosen[1][1] if len(chosen) == 2 else 0))
    pairs.append((len(base), 0))
    base.append(_numbers(columns[response]))
    left, right = np.array(pairs).T

    def raw(rows: slice) -> np.ndarray:
        chunk = np.array([column[rows] for column in base])
        return (chunk[left] * chunk[right]).T

    # Centring before the products are summed keeps them accurate for columns such as years.
    centre = np.sum([raw(rows).sum(axis=0) for rows in chunks(n, len(pairs))], axis=0) / n
    centre[0] = 0
    coded_factors = sorted(
        (_factor(columns[name], [columns[s] for s in slopes.get(name, ())]) for name in groups),
        key=lambda each: -len(each[0].levels) * len(each[0].terms),
    )
    factors = [factor for factor, _ in coded_factors]
    _check_size(factors)
    moments = accumulate(
        lambda rows: raw(rows) - centre, (n, len(pairs)), [each for _, each in coded_factors]
    )
    scale = np.sqrt(moments.gram.diagonal() / n)
    scale[scale <= 1e-12 * abs(centre)] = 0
    if not scale[-1]:
        raise InputError(f"{response!r} has one value in every row, so there is nothing to model.")
    moments = moments.divide(np.where(scale > 0, scale, np.inf))
    return Design(terms, sources, centre, scale, factors, moments, int(missing.sum()))


def _parts(term: str, frame: pd.DataFrame) -> list[str]:
    """The one column that a term names, or the two whose product `a:b` names."""
    if term in frame.columns or not isinstance(term, str):
        return [term]
    splits = [[term[:at], term[at + 1 :]] for at, mark in enumerate(term) if mark == ":"]
    known = [pair for pair in splits if all(name in frame.columns for name in pair)]
    return known[0] if known else splits[0] if len(splits) == 1 else [term]


def _check_names(
    frame: pd.DataFrame,
    used: list[str],
    response: str,
    predictors: list[str],
    groups: Sequence[str],
    slopes: Mapping[str, Sequence[str]],
) -> None:
    repeated = set(frame.columns[frame.columns.duplicated()])
    for name in used:
        if name not in frame.columns:
            raise InputError(f"The frame has no column {name!r}. {suggestion(name, frame.columns)}")
        if name in repeated:
            raise InputError(f"The frame has several columns named {name!r}. Rename all but one.")
    if response in predictors:
        raise InputError(f"{response!r} is the response, so it cannot be a predictor too.")
    if "intercept" in predictors:
        raise InputError("The intercept is always fitted. Leave out or rename 'intercept'.")
    if len(groups) > 2 or len(set(groups)) < len(groups):
        raise InputError(f"`groups` takes at most two different columns, not {list(groups)}.")
    if "residual" in groups:
        raise InputError("'residual' names the residual variance. Rename that grouping column.")
    for name in slopes:
        if name not in groups:
            raise InputError(f"`slopes` names {name!r}, which is not in `groups`. Add it there.")


def _check_size(factors: list[Factor]) -> None:
    if len(factors) == 2 and len(factors[1].levels) * len(factors[1].terms) > MOST_DENSE_EFFECTS:
        raise InputError(
            f"{factors[0].name!r} and {factors[1].name!r} both have more than "
            f"{MOST_DENSE_EFFECTS:,} random effects, and only one may. Fit a sample of one."
        )


def _numbers(column: pd.Series) -> np.ndarray:
    column = column.infer_objects() if column.dtype == object else column
    if not pd.api.types.is_numeric_dtype(column):
        raise InputError(
            f"{column.name!r} must hold numbers, not {column.dtype} values such as "
            f"{column.iloc[0]!r}. Convert it with pandas.to_numeric."
        )
    values = column.to_numpy(float)
    if not np.isfinite(values).all():
        row = column.index[~np.isfinite(values)][0]
        raise InputError(f"{column.name!r} is infinite in row {row}. Correct or remove that row.")
    return values


def _coded(column: pd.Series) -> dict[str, np.ndarray]:
    """Numbers as they are; categories as an indicator for each but the first."""
    column = column.infer_objects() if column.dtype == object else column
    if pd.api.types.is_numeric_dtype(column):
        return {str(column.name): _numbers(column)}
    codes, categories = pd.factorize(column, sort=True)
    if len(categories) > MOST_CATEGORIES:
        raise InputError(
            f"{column.name!r} has {len(categories):,} categories, and the limit is "
            f"{MOST_CATEGORIES}. Convert it to numbers, or put it in `groups`."
        )
    if len(categories) == 1:
        return {str(column.name): np.zeros(len(column))}
    return {f"{column.name}[{each}]": codes == j for j, each in enumerate(categories) if j}


def _factor(
    column: pd.Series, slopes: list[pd.Series]
) -> tuple[Factor, tuple[np.ndarray, np.ndarray]]:
    codes, levels = pd.factorize(column, sort=True)
    q = 1 + len(slopes)
    if len(levels) < 2:
        raise InputError(f"{column.name!r} has one level, so its variance cannot be estimated.")
    if len(levels) * q >= len(column):
        raise InputError(
            f"{column.name!r} has {len(levels) * q:,} random effects for {len(column):,} rows, so "
            "they cannot be told from the residuals. Leave out that group, or its slopes."
        )
    terms, unscale = np.ones((len(column), q)), np.eye(q)
    for j, slope in enumerate(slopes, start=1):
        values = _numbers(slope)
        if values.min() == values.max():
            raise InputError(f"{slope.name!r} is constant, so it has no slope. Leave it out.")
        mean, sd = values.mean(), values.std()
        terms[:, j] = (values - mean) / sd
        unscale[0, j], unscale[j, j] = -mean / sd, 1 / sd
    names = ["intercept", *(str(slope.name) for slope in slopes)]
    return Factor(str(column.name), pd.Index(levels), names, unscale), (codes, terms)
