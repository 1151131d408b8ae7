"""From a frame and column names to the moments of a mixed model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError, listing
from harmspectrum.stats.columns import Column, require_columns
from harmspectrum.stats.moments import Moments, accumulate
from harmspectrum.stats.threads import one_thread

# The equations of every factor but the largest are solved as one dense matrix.
MOST_DENSE_EFFECTS = 10_000
# A term is collinear when the terms before it leave less than this share of its variance.
COLLINEAR_BELOW = 1e-10


@dataclass(frozen=True)
class Factor:
    name: str
    levels: pd.Index
    terms: list[str]  # "intercept", then the slopes
    unscale: np.ndarray  # turns effects on the standardised slopes into the user's units
    codes: np.ndarray  # each row's level


# A term is a product of variables, each with the code of a category, or `None` for its numbers.
Recipe = tuple[tuple[str, int | None], ...]


def product_of(
    recipe: Recipe, columns: Mapping[str, Column], rows: slice = slice(None)
) -> np.ndarray:
    """Compute a term's values. The empty recipe is the intercept, which is the one number 1."""
    parts = [
        columns[name].values[rows] if code is None else columns[name].values[rows] == code
        for name, code in recipe
    ]
    return reduce(np.multiply, parts) if parts else np.ones(1)


@dataclass(frozen=True)
class Design:
    """W = [1, terms, response], with every column but the first centred and scaled."""

    terms: list[str]  # "intercept" first
    sources: list[str]  # the entry of `fixed` that each term came from
    centre: np.ndarray
    scale: np.ndarray  # 0 for a constant column
    factors: list[Factor]  # the largest first
    moments: Moments
    n_missing: int
    recipes: list[Recipe]  # for each term
    variables: dict[str, Column]  # the predictors, in the rows that are used
    response: Column

    def standardised(self, columns: Sequence[int]) -> np.ndarray:
        """Compute some terms' columns of W, as (columns, rows)."""
        values = np.empty((len(columns), self.moments.n))
        for row, j in zip(values, columns, strict=True):
            row[:] = (product_of(self.recipes[j], self.variables) - self.centre[j]) / self.scale[j]
        return values

    def to_units(self, columns: Sequence[int], unit: float = 1.0) -> np.ndarray:
        """Give the matrix that turns standardised coefficients into those in the data's units."""
        contrasts = np.diag(unit / self.scale[columns])
        contrasts[0] -= self.centre[columns] * contrasts.diagonal()
        return contrasts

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
    *,
    steps: bool = False,
) -> Design:
    """Rows that lack any named column are left out, and counted.

    With `steps`, the response may hold ordered categories as well as numbers.
    """
    parts = {term: _parts(term, frame) for term in fixed}
    predictors = list(dict.fromkeys(name for names in parts.values() for name in names))
    measured = [response, *predictors, *(name for names in slopes.values() for name in names)]
    require_columns(frame, [*measured, *groups])
    _check_names(response, predictors, groups, slopes)
    columns = {name: Column.of(frame[name]) for name in measured}
    if steps:
        columns[response] = Column.of_steps(frame[response])
    grouping = [Column.of_levels(frame[name]) for name in groups]
    missing = np.logical_or.reduce([each.missing() for each in [*columns.values(), *grouping]])
    if missing.all():
        raise InputError(
            "No row has a value in every column of the model. Leave out empty columns."
        )
    if missing.any():
        columns = {name: column.take(~missing) for name, column in columns.items()}
        grouping = [column.take(~missing) for column in grouping]
    n = len(columns[response].numbers())

    terms, sources = ["intercept"], ["intercept"]
    recipes: list[Recipe] = [()]
    present = {frozenset(), *map(frozenset, parts.values())}
    for source, names in parts.items():
        choices = []
        for j, name in enumerate(names):
            codes = columns[name].categories()
            # As in R: the first category is the reference only if the rest of the term is fitted.
            contrasted = len(codes) > 1 and frozenset(names[:j] + names[j + 1 :]) in present
            choices.append([(name, code) for code in (codes[1:] if contrasted else codes)])
        for recipe in product(*choices):
            terms.append(":".join(columns[name].label(code) for name, code in recipe))
            sources.append(source)
            recipes.append(recipe)
    with_response = [*recipes, ((response, None),)]

    # Centring before the products are summed keeps them accurate for columns such as years.
    centre = np.array([product_of(each, columns).sum(dtype=float) for each in with_response]) / n
    centre[0] = 0

    def centred(rows: slice) -> np.ndarray:
        chunk = np.empty((len(with_response), len(range(n)[rows])))
        for row, recipe, mean in zip(chunk, with_response, centre, strict=True):
            np.subtract(product_of(recipe, columns, rows), mean, out=row)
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
    moments = accumulate(centred, (n, len(with_response)), [each for _, each in coded_factors])
    scale = np.sqrt(moments.gram.diagonal() / n)
    scale[scale <= 1e-12 * abs(centre)] = 0
    if not scale[-1]:
        raise InputError(f"{response!r} has one value in every row, so there is nothing to model.")
    moments = moments.divide(np.where(scale > 0, scale, np.inf))
    return Design(
        terms=terms,
        sources=sources,
        centre=centre,
        scale=scale,
        factors=factors,
        moments=moments,
        n_missing=int(missing.sum()),
        recipes=recipes,
        variables={name: columns[name] for name in predictors},
        response=columns[response],
    )


def _parts(term: str, frame: pd.DataFrame) -> list[str]:
    """The one column that a term names, or those whose product `a:b` names."""
    if term in frame.columns or not isinstance(term, str):
        return [term]
    # A column's own name may hold a colon.
    for at in (at for at, mark in enumerate(term) if mark == ":"):
        names = [term[:at], *_parts(term[at + 1 :], frame)]
        if all(name in frame.columns for name in names):
            return names
    return term.split(":")


def _check_names(
    response: str,
    predictors: list[str],
    groups: Sequence[str],
    slopes: Mapping[str, Sequence[str]],
) -> None:
    if response in predictors:
        raise InputError(f"{response!r} is the response, so it cannot be a predictor too.")
    if "intercept" in predictors:
        raise InputError("The intercept is always fitted. Leave out or rename 'intercept'.")
    if len(set(groups)) < len(groups):
        raise InputError(f"`groups` names a column twice: {list(groups)}. Name each once.")
    if "residual" in groups:
        raise InputError("'residual' names the residual variance. Rename that grouping column.")
    for name in slopes:
        if name not in groups:
            raise InputError(f"`slopes` names {name!r}, which is not in `groups`. Add it there.")


def _check_size(factors: list[Factor]) -> None:
    if sum(len(each.levels) * len(each.terms) for each in factors[1:]) > MOST_DENSE_EFFECTS:
        raise InputError(
            f"Of {listing(each.name for each in factors)}, only the largest may have more than "
            f"{MOST_DENSE_EFFECTS:,} random effects, and the rest count together. Fit a sample."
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
    return Factor(column.name, levels, names, unscale, codes), (codes, terms)
