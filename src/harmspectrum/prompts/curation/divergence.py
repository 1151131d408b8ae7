"""The objective of curation: how far a set's features are from uniform in each block."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError

BLOCKS = ("action", "effect", "value")

_TINY = 1e-300  # makes 0 log 0 come out as 0
_NUDGE = 1e-9
_KNOT = 0.2
_FITTED_AT = np.array([[0], [_KNOT], [1]])


@dataclass(frozen=True)
class Objective:
    """The divergence of a set. Its methods take `totals`, which are sums of rows of `mass`.

    The features are on the last axis.
    """

    features: list[str]  # block by block
    block: np.ndarray  # of each feature, as an index into BLOCKS
    mass: np.ndarray  # prompts by features; each block of a row sums to 1, or is all zero

    @cached_property
    def target(self) -> np.ndarray:
        return 1 / np.bincount(self.block)[self.block]

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.searchsorted(self.block, np.arange(len(BLOCKS)))

    def totals(self, rows: np.ndarray) -> np.ndarray:
        return self.mass.take(rows, axis=0).sum(axis=-2)

    def shares(self, totals: np.ndarray) -> np.ndarray:
        return totals / (self._block_sums(totals) + _TINY).take(self.block, axis=-1)

    def by_block(self, totals: np.ndarray) -> np.ndarray:
        """Return each block's Jensen-Shannon divergence from uniform, in bits."""
        divergence = self._block_sums(self._terms(self.shares(totals)))
        # A set with nothing in a block has no distribution there, and scores the worst.
        return np.where(self._block_sums(totals) > 0, np.maximum(divergence, 0), 1)

    def divergence(self, totals: np.ndarray) -> np.ndarray:
        return self.by_block(totals).sum(axis=-1)

    def tangent(self, totals: np.ndarray) -> np.ndarray:
        """Return weights w such that any n prompts with totals t diverge by at least w . t / n.

        The two are equal at `totals`, unless some prompt has nothing in a block.
        """
        # The slope is infinite at a share of zero, and a tangent at any other point is as valid.
        p = self.shares(totals + _NUDGE)
        slope = np.log2(2 * p / (p + self.target)) / 2
        return slope + self._block_sums(self._terms(p) - slope * p).take(self.block, axis=-1)

    def parabolas(self, totals: np.ndarray) -> np.ndarray:
        """Return w such that adding a prompt x changes the divergence by about w . [x, x**2].

        Each feature's term is fitted through x = 0, _KNOT and 1. Taylor's series would not do:
        its slope is infinite for just the features that the set lacks.
        """
        n = self._block_sums(totals).take(self.block)
        at_zero, at_knot, at_one = self._terms((totals + _FITTED_AT) / (n + 1))
        square = (at_one - at_zero - (at_knot - at_zero) / _KNOT) / (1 - _KNOT)
        # A prompt thins out the other shares of a block, unless it has nothing in that block.
        thinning = self._block_sums(at_zero - self._terms(totals / (n + _TINY))).take(self.block)
        return np.concatenate([at_one - at_zero - square + thinning, square])

    def _terms(self, shares: np.ndarray) -> np.ndarray:
        p, q = shares + _TINY, self.target
        m = (p + q) / 2
        return (p * np.log2(p / m) + q * np.log2(q / m)) / 2

    def _block_sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self._starts, axis=-1)


def objective_of(pool: pd.DataFrame, order: np.ndarray | slice = slice(None)) -> Objective:
    """Scale each prompt's absolute features to sum to 1 in each block, with rows in `order`."""
    names = [[c for c in pool.columns if str(c).startswith(f"{block}_")] for block in BLOCKS]
    widths = [len(columns) for columns in names]
    # Filled in place, since a large pool has no room for copies.
    mass = np.empty((len(pool), sum(widths)))
    parts = np.split(mass, np.cumsum(widths)[:-1], axis=1)
    for block, columns, part in zip(BLOCKS, names, parts, strict=True):
        for at, column in enumerate(columns):
            part[:, at] = np.abs(_checked(pool, column))[order]
        if not part.any():
            raise InputError(
                f"The pool has no {block}_* feature that is ever other than zero, so there is "
                "nothing to balance. Annotate the pool before curating it."
            )
        part /= part.sum(axis=1, keepdims=True) + _TINY
    return Objective(
        features=[name for columns in names for name in columns],
        block=np.repeat(np.arange(len(BLOCKS)), widths),
        mass=mass,
    )


def _checked(pool: pd.DataFrame, column: str) -> np.ndarray:
    values = pd.to_numeric(pool[column], errors="coerce").to_numpy(float, na_value=np.nan)
    # Values are signed, for and against; actions and effects are shares.
    signed = column.startswith("value_")
    faults = ~np.isfinite(values) | ((values < 0) & (not signed))
    if faults.any():
        row = faults.argmax()
        raise InputError(
            f"Item {pool['item_id'].iloc[row]!r} has {pool[column].iloc[row]} for "
            f"{column}, which must be a number{'' if signed else ' of 0 or more'}. "
            "Annotate it again, or remove it."
        )
    return values
