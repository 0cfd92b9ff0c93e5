"""Quantities that formulas are made of: what two things share, and what each has."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, distinct, scrambled
from ontolike.kernels.compiling import ADD, MIN, UFUNCS
from ontolike.kernels.overlap import Fold, Postings, fold_pairs
from ontolike.kernels.two_sets import fold_crossed, fold_unions
from ontolike.measures.scorer import Units


@dataclass(frozen=True, eq=False)
class Overlap:
    """A number for two things: a fold over the features that they share."""

    fold: Fold
    table: Ragged  # each concept's features, rising, and their values
    width: int  # the number of features
    feature: Callable[[int], str]  # a feature's name, for explanations
    # A query's features, rising, and their values. `width` stands for those that no concept has, and may repeat.
    encode: Callable[[Any], tuple[Array, Array]] | None = None
    decode: Callable[[Any], Any] | None = None  # from the fold to the quantity, for arrays and numbers alike
    weights: Array | None = None  # each feature's value in every row, in place of the table's; spread only when needed

    @cached_property
    def valued(self) -> Ragged:
        return self._weighted(self.table)

    @cached_property
    def crossed(self) -> Callable[[Array, Array, Array], None]:
        return fold_crossed(self.fold, self.valued, self.width)

    @cached_property
    def of_unions(self) -> Callable[[Array, Array], tuple[float, float, float]]:
        return fold_unions(self.fold, self.valued, self.width)

    def postings(self, units: Units, dtype: type[np.floating]) -> Postings:
        if are_concepts(units):
            return Postings(self.fold, self.table, self.width, dtype, units, self.weights)
        return Postings(self.fold, self.shared(units), self.width, dtype)

    def rows(self, units: Units) -> Ragged:
        if isinstance(units, Ragged):  # a set has each feature of its members, with the greatest of its values
            return self._unions(units)
        if units.dtype != object:
            return self._weighted(self.table.take(units))
        encoded = [self._encoded(unit) for unit in units]
        values = np.concatenate([values for _, values in encoded], dtype=float)
        return Ragged.of([features for features, _ in encoded]).with_values(values)

    def shared(self, units: Units) -> Ragged:
        """`rows` without the features that no concept has, which must not match each other."""
        rows = self.rows(units)
        return rows if isinstance(units, Ragged) or units.dtype != object else rows.below(self.width)

    def pairs(self, left: Units, right: Units) -> Array:
        """The fold at each position, not yet decoded."""
        return fold_pairs(self.fold, *self._addressed(left), *self._addressed(right))

    def totals(self, units: Units) -> Array:
        """The sum of each unit's values."""
        rows = self.rows(units)
        return rows.reduce(np.add, rows.values.astype(float), 0)

    def contributions(self, a: Units, b: Units) -> list[tuple[int, float]]:
        """The features that two units share and what each gives, the most decisive first."""
        left, right = self.shared(a), self.shared(b)
        features, i, j = np.intersect1d(left.items, right.items, assume_unique=True, return_indices=True)
        met = UFUNCS[self.fold.meet](left.values[i].astype(float), right.values[j])
        order = np.argsort(met if self.fold.gather == MIN else -met, kind="stable")
        return list(zip(features[order].tolist(), met[order].tolist(), strict=True))

    @property
    def adds_up(self) -> bool:
        return self.fold.gather == ADD

    def _weighted(self, rows: Ragged) -> Ragged:
        return rows if self.weights is None else rows.with_values(self.weights.take(rows.items))

    def _addressed(self, units: Units) -> tuple[Ragged, Array]:
        if are_concepts(units) and (
            self.weights is None or "valued" in vars(self) or 64 * len(units) > len(self.table)
        ):
            return self.valued, units
        return self.shared(units), np.arange(len(units), dtype=np.int32)

    def _encoded(self, unit: Any) -> tuple[Array, Array]:
        if isinstance(unit, int):
            row = self._weighted(self.table.take(slice(unit, unit + 1)))
            return row.items, row.values
        assert self.encode
        return self.encode(unit)

    def _unions(self, sets: Ragged) -> Ragged:
        if self._by_feature is not None:
            unions = sets.through(Ragged(self.table.starts, self.table.items))
            return unions.with_values(self._by_feature[unions.items])
        rows = self.table.take(sets.items)
        keys = np.repeat(sets.owners(), rows.sizes).astype(np.int64) << 32 | rows.items
        kept = distinct(keys)
        values = np.full(len(kept), -np.inf)
        np.maximum.at(values, np.searchsorted(kept, keys), rows.values)
        return Ragged.from_keys(len(sets), kept, values)

    @cached_property
    def _by_feature(self) -> Array | None:
        """Each feature's value, if it is the same in every row."""
        if self.weights is not None:
            return self.weights
        values = np.zeros(self.width)
        values[self.table.items] = self.table.values
        return values if np.array_equal(values[self.table.items], self.table.values) else None


@dataclass(frozen=True, eq=False)
class Amount:
    """A number for one thing."""

    of_concepts: Array
    of_others: Callable[[Units], Array] | None = None  # for queries and whole sets
    total_of: Overlap | None = None  # if it is the sum of the values there

    @classmethod
    def total(cls, overlap: Overlap) -> Amount:
        table = overlap.valued
        return cls(table.reduce(np.add, table.values.astype(float, copy=False), 0), overlap.totals, overlap)

    def __call__(self, units: Units) -> Array:
        if are_concepts(units):
            return self.of_concepts[units]
        assert self.of_others
        return self.of_others(units)


def are_concepts(units: Units) -> bool:
    return isinstance(units, np.ndarray) and units.dtype != object


def identities(units: Units) -> Array:
    """A number for each unit, equal for equal units."""
    if isinstance(units, Ragged):
        return units.reduce(np.add, scrambled(units.items), 0).view(np.int64)
    if units.dtype == object:
        return np.array([unit if isinstance(unit, int) else -id(unit) for unit in units], np.int64)
    return units.astype(np.int64)
