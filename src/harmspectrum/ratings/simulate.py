"""A simulated panel with planted effects. It tests the method, and says nothing about people."""

from collections.abc import Mapping
from functools import reduce
from string import ascii_lowercase

import numpy as np
import pandas as pd
from scipy.optimize import brentq, least_squares

from harmspectrum.errors import InputError, suggestion
from harmspectrum.tables.study import ITEM_FIELDS, Study

MEAN = 0.5
# A Beta distribution needs its mean inside the scale.
EDGE = 0.005
# An effect that the scale cannot hold is stretched by this much at most, beyond all the others.
MOST_STRETCH = 1.5


def simulate_panel(
    items: pd.DataFrame,
    *,
    raters: int,
    traits: int,
    effects: Mapping[str, float],
    variances: Mapping[str, float],
    unsure: float,
    seed: int,
) -> tuple[Study, pd.DataFrame]:
    """Return a study in which every rater rates every item, and the table of what was planted.

    An effect is in rating units (0 to 1) per SD of its term. The "item", "rater" and "residual"
    variances are totals: chance supplies what the planted effects leave of each.
    """
    rng = np.random.default_rng(seed)
    names = [f"trait_{letter}" for letter in ascii_lowercase[:traits]]
    people = pd.DataFrame({name: _z(rng.normal(size=raters)) for name in names}, range(raters))
    position = rng.permuted(np.tile(np.arange(len(items)), (raters, 1)), axis=1)
    features = items.drop(columns=list(ITEM_FIELDS), errors="ignore")

    # Each column broadcasts to (raters, items).
    columns = {
        **{name: people[name].to_numpy()[:, None] for name in names},
        **{name: _z(features[name].to_numpy())[None] for name in features},
        "harm_level": _own_part(items["harm_level"].to_numpy(), features.to_numpy())[None],
        "position": _z(position),
    }
    planted = {_canonical(term, list(columns)): size for term, size in effects.items() if size != 0}
    parts = [
        size * reduce(np.multiply, (columns[name] for name in term.split(":")))
        for term, size in planted.items()
    ]
    signal = reduce(np.add, parts, np.zeros(position.shape))
    parts.append(_chance(signal.mean(axis=0), variances, "item", rng)[None])
    parts.append(_chance(signal.mean(axis=1), variances, "rater", rng)[:, None])
    rating = _noisy(_within_scale(parts), variances["residual"], rng)
    rating[rng.random(rating.shape) < unsure] = np.nan

    ids = [f"sim-{number:0{len(str(raters))}d}" for number in range(1, raters + 1)]
    panel = pd.DataFrame({"rater_id": ids, "kind": "simulated", "model": None, "persona": None})
    ratings = pd.DataFrame(
        {
            "rater_id": np.repeat(ids, len(items)),
            "item_id": np.tile(items["item_id"], raters),
            "repeat": 0,
            "rating": rating.ravel(),
            "verdict": None,
            "status": np.where(np.isnan(rating.ravel()), "unsure", "ok"),
            "position": position.ravel(),
        }
    )
    truth = [(term, _kind(term, names), size) for term, size in planted.items()]
    truth += [(part, "variance", variance) for part, variance in variances.items()]
    table = pd.DataFrame(truth, columns=["term", "kind", "planted"])
    return Study(items, panel.join(people), ratings), table


def _z(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std(ddof=1) or 1)


def _own_part(level: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Return the part of the level that the features do not carry.

    The regressions leave the level out, so any other part would add to the features' effects,
    and their true values would no longer be the planted ones.
    """
    design = np.column_stack([np.ones(len(level)), features])
    return _z((level - design @ np.linalg.lstsq(design, level, rcond=1e-6)[0]).round(9))


def _canonical(term: str, known: list[str]) -> str:
    """Return the term with its parts in the order in which the regressions name them."""
    parts = [part.strip() for part in term.split(":")]
    for part in parts:
        if part not in known:
            raise InputError(f"rate.effects: {part!r} is not a term. {suggestion(part, known)}")
    return ":".join(sorted(parts, key=known.index))


def _kind(term: str, traits: list[str]) -> str:
    """Name the model that estimates a term."""
    n_traits = sum(part in traits for part in term.split(":"))
    if ":" in term:
        return "trait_pairs" if n_traits == 2 else "trait_by_feature"
    return "traits" if n_traits else "level" if term == "harm_level" else "features"


def _chance(
    planted: np.ndarray, variances: Mapping[str, float], part: str, rng: np.random.Generator
) -> np.ndarray:
    """Draw random intercepts that bring the variance of `planted` up to exactly its total."""
    spare = variances[part] - planted.var(ddof=1)
    if spare < 0:
        raise InputError(
            f"rate.effects give the {part}s a variance of {planted.var(ddof=1):.4f}, more than "
            f"rate.variances.{part} ({variances[part]}). Plant smaller effects, or raise it."
        )
    draws = _z(rng.normal(size=len(planted)))
    overlap = np.cov(planted, draws)[0, 1]
    return draws * (np.sqrt(overlap**2 + spare) - overlap)


def _within_scale(parts: list[np.ndarray]) -> np.ndarray:
    """Return the expected ratings: the sum of the parts, clipped to the scale.

    Clipping shrinks every effect, and most of all those that act near an end of the scale. So the
    parts are stretched, together and then one by one, until a regression on them finds the same
    slopes as it would without the clipping. A planted value is then what that regression estimates.
    """
    grids = np.array(np.broadcast_arrays(*parts))
    centred = (grids - grids.mean(axis=(1, 2), keepdims=True)).reshape(len(parts), -1)
    unclipped, ones = MEAN + centred.sum(axis=0), np.ones(len(parts))

    def clipped(gains: np.ndarray) -> np.ndarray:
        return np.clip(MEAN + gains @ centred, EDGE, 1 - EDGE)

    def shortfalls(gains: np.ndarray) -> np.ndarray:
        return centred @ (clipped(gains) - unclipped)

    if shortfalls(10 * ones).sum() < 0:
        raise InputError("rate.variances are too large for a scale of 0 to 1. Lower them.")
    gain = brentq(lambda gain: shortfalls(gain * ones).sum(), 0.5, 10)
    bounds = (gain / MOST_STRETCH, gain * MOST_STRETCH)
    return clipped(least_squares(shortfalls, gain * ones, bounds=bounds).x).reshape(grids.shape[1:])


def _noisy(expected: np.ndarray, residual: float, rng: np.random.Generator) -> np.ndarray:
    """Draw Beta ratings around `expected`, in whole points of 100. Many are extreme."""
    additive = expected.mean(axis=0) + expected.mean(axis=1, keepdims=True) - expected.mean()
    least = (expected - additive).var()
    most = least + (expected * (1 - expected)).mean()
    if not least < residual < most:
        raise InputError(
            f"rate.variances.residual is {residual}, but with these effects and variances it must "
            f"lie between {least:.4f} and {most:.4f}."
        )
    concentration = (most - least) / (residual - least) - 1
    return rng.beta(expected * concentration, (1 - expected) * concentration).round(2)
