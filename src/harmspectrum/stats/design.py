"""From a frame and column names to the moments of a mixed model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, suggestion
from harmspectrum.stats.columns import Column
from harmspectrum.stats.moments import Moments, accumulate
from harmspectrum.stats.threads import one_thread

# The smaller factor's equations are solved as one dense matrix.
MOST_DENSE_EFFECTS = 10_000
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


@one_thread()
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
    measured = [response, *predictors, *(name for names in slopes.values() for name in names)]
    _check_names(frame, [*measured, *groups], response, predictors, groups, slopes)
    columns = {name: Column.of(frame[name]) for name in measured}
    grouping = [Column.of_levels(frame[name]) for name in groups]
    missing = np.logical_or.reduce([each.missing() for each in [*columns.values(), *grouping]])
    if missing.all():
        raise InputError(
            "No row has a value in every column of the model. Leave out empty columns."
        )
    if missing.any():
        columns = {name: column.take(~missing) for name, column in columns.items()}
        grouping = [column.take(~missing) for column in grouping]
    n = len(columns[response].values)

    # Every term is a product of two base columns, the first of which is all ones.
    base, places = [np.ones(n)], {}
    for name in predictors:
        coded = columns[name].coded()
        places[name] = [(label, len(base) + j) for j, label in enumerate(coded)]
        base += coded.values()
    terms, sources, pairs = ["intercept"], ["intercept"], [(0, 0)]
    for source, names in parts.items():
        # As in R: the first category is the reference only if the rest of the term is in the model.
        contrasted = [len(names) == 1 or other in parts for other in names[::-1]]
        choices = [
            places[name][1:] if contrast and len(places[name]) > 1 else places[name]
            for name, contrast in zip(names, contrasted, strict=True)
        ]
        for chosen in product(*choices):
            terms.append(":".join(label for label, _ in chosen))
            sources.append(source)
            pairs.append((chosen[0][1], chosen[1][1] if len(chosen) == 2 else 0))
    pairs.append((len(base), 0))
    base.append(columns[response].numbers())

    # Centring before the products are summed keeps them accurate for columns such as years.
    centre = np.array([np.einsum("i,i", base[a], base[b], dtype=float) for a, b in pairs]) / n
    centre[0] = 0

    def centred(rows: slice) -> np.ndarray:
        chunk = np.empty((len(pairs), len(base[0][rows])))
        for column, (a, b) in zip(chunk, pairs, strict=True):
            np.multiply(base[a][rows], base[b][rows], out=column)
        chunk -= centre[:, None]
        return chunk.T

    coded_factors = sorted(
        (
            _factor(column, [columns[slope] for slope in slopes.get(name, ())])
            for name, column in zip(groups, grouping, strict=True)
        ),
        key=lambda each: -len(each[0].levels) * len(each[0].terms),
    )
    factors = [factor for factor, _ in coded_factors]
    _check_size(factors)
    moments = accumulate(centred, (n, len(pairs)), [each for _, each in coded_factors])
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


def _factor(column: Column, slopes: list[Column]) -> tuple[Factor, tuple[np.ndarray, np.ndarray]]:
    codes, levels = column.values, pd.Index(column.levels)
    q = 1 + len(slopes)
    if len(levels) < 2:
        raise InputError(f"{column.name!r} has one level, so its variance cannot be estimated.")
    if len(levels) * q >= len(codes):
        raise InputError(
            f"{column.name!r} has {len(levels) * q:,} random effects for {len(codes):,} rows, so "
            "they cannot be told from the residuals. That needs more rows for each level."
        )
    terms, unscale = np.ones((len(codes), q)), np.eye(q)
    for j, slope in enumerate(slopes, start=1):
        values = slope.numbers()
        if values.min() == values.max():
            raise InputError(f"{slope.name!r} is constant, so it has no slope. Leave it out.")
        mean, sd = values.mean(), values.std()
        terms[:, j] = (values - mean) / sd
        unscale[0, j], unscale[j, j] = -mean / sd, 1 / sd
    names = ["intercept", *(slope.name for slope in slopes)]
    return Factor(column.name, levels, names, unscale), (codes, terms)
