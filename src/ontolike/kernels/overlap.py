"""Fold over the features that two sparse rows share.

Nearly every measure is such a fold. With ancestors as features, the shortest path is the least sum of steps, the
most informative ancestor the greatest sum of half ICs, and Wang's numerator the sum of sums; with words as
features, a cosine is the sum of products.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, batches, firsts, looked_up, offsets
from ontolike.kernels.compiling import ADD, MAX, MIN, MULTIPLY, NEUTRAL, UFUNCS, Kernel, apply, inlined, ledger, plain
from ontolike.kernels.threads import slices

_POSITIVE = 2**62 - 1  # an index masked by this needs no check for counting from the end
_ENTRIES_AT_ONCE = 1 << 17  # whose temporaries stay in the processor's cache
_u = np.uint64  # Numba vectorises a loop only if its indices cannot be negative


class Fold(NamedTuple):
    """`gather` runs over the shared features, and `meet` joins the two values of each."""

    gather: int
    meet: int

    @property
    def empty(self) -> float:
        """The result where no feature is shared."""
        return NEUTRAL[self.gather]


LEAST_SUM = Fold(MIN, ADD)
GREATEST_SUM = Fold(MAX, ADD)
SUM_OF_SUMS = Fold(ADD, ADD)
SUM_OF_PRODUCTS = Fold(ADD, MULTIPLY)
SUM_OF_LESSER = Fold(ADD, MIN)


def fold_pairs(fold: Fold, left: Ragged, left_rows: Array, right: Ragged, right_rows: Array) -> Array:
    """For each position, the fold of one row of `left` and one of `right`. Features rise within a row."""
    out = np.empty(len(left_rows))
    steps = len(left.items) / max(1, len(left)) + len(right.items) / max(1, len(right))
    if ledger.compiles(len(out) * steps * 3e-8 + 1e-4):
        sides = (left.starts, left.items, left.values, left_rows, right.starts, right.items, right.values, right_rows)
        _kernels(fold).pairs(*sides, out)
        return out
    for part in slices(len(out), int(_ENTRIES_AT_ONCE / (1 + steps))):
        ours, theirs = left.take(left_rows[part]), right.take(right_rows[part])
        at, found = looked_up(np.append(theirs.keys(), _POSITIVE), ours.keys())
        shared = np.flatnonzero(found)
        met = UFUNCS[fold.meet](ours.values[shared], theirs.values[at[shared]], dtype=float)
        out[part] = ours.keeping(shared).reduce(UFUNCS[fold.gather], met, fold.empty)
    return out


def fold_one(fold: Fold, table: Ragged, *, compiled: bool) -> Callable[[int, int], float]:
    """A function from two row numbers to their fold, with the least overhead a call."""
    kernel, arrays = _kernels(fold).one, (table.starts, table.items, table.values)
    return partial(kernel.entry(*arrays, 0, 0), *arrays) if compiled else partial(kernel.source, *map(plain, arrays))


@dataclass(eq=False)
class Postings:
    """Rows that will be the columns of many tiles, indexed by feature once that is worth it."""

    fold: Fold
    table: Ragged
    width: int
    dtype: type[np.floating]
    picked: Array | None = None  # the rows of the table that are the columns; by default all
    weights: Array | None = None  # each feature's value, if the table has none

    def __post_init__(self) -> None:
        # Scanning the whole table and then picking is cheaper than copying most of it.
        if self.picked is not None and 2 * len(self.picked) < len(self.table):
            self.table, self.picked = self.table.take(self.picked), None

    def tile(self, rows: Ragged) -> Array:
        """The fold of each row with each column."""
        out = np.empty((len(rows), len(self.table if self.picked is None else self.picked)), self.dtype)
        values = rows.values.astype(self.dtype)
        if ledger.compiles(len(rows) * (len(self.table.items) * 5e-9 + 2e-5)):
            _kernels(self.fold).tile(rows.starts, rows.items, values, *self._runs, out)
            return out
        for row, result in enumerate(out):
            own, has = np.zeros(self.width, self.dtype), np.zeros(self.width, bool)
            own[rows[row]], has[rows[row]] = values[rows.starts[row] : rows.starts[row + 1]], True
            scanned = np.concatenate([self._scan(own, has, part) for part in self._parts])
            result[:] = scanned if self.picked is None else scanned[self.picked]
        return out

    @cached_property
    def _parts(self) -> list[Ragged]:
        return [self.table.take(part) for part in batches(self.table.sizes, _ENTRIES_AT_ONCE)] or [self.table]

    def _scan(self, own: Array, has: Array, part: Ragged) -> Array:
        shared = np.flatnonzero(has.take(part.items))
        features = part.keeping(shared)
        met = UFUNCS[self.fold.meet](own.take(features.items), self._values(part, shared))
        return features.reduce(UFUNCS[self.fold.gather], met, self.fold.empty)

    def _values(self, rows: Ragged, entries: Array) -> Array:
        if self.weights is not None:
            return self.weights.take(rows.items[entries]).astype(self.dtype, copy=False)
        return rows.values[entries].astype(self.dtype, copy=False)

    @cached_property
    def _runs(self) -> tuple[Array, Array, Array, Array]:
        """For each feature, the runs of adjacent columns that have it, and their values."""
        rows = self.table if self.picked is None else self.table.take(self.picked)
        keys = np.sort(rows.items.astype(np.int64) << 32 | np.arange(len(rows.items)))
        entries, features = keys & 0xFFFFFFFF, keys >> 32
        columns = rows.owners()[entries]
        begins = np.flatnonzero(firsts(features) | firsts(columns - np.arange(len(columns))))
        first_run = offsets(np.bincount(features[begins], minlength=self.width))
        bounds = np.append(begins, len(keys))
        return (
            first_run.astype(_u),
            columns[begins].astype(np.uint32),
            bounds.astype(np.uint32),
            self._values(rows, entries),
        )


class _Kernels(NamedTuple):
    one: Kernel
    pairs: Kernel
    tile: Kernel


# A merge of two rows is a tuple: the place and the end in each row, and the fold so far.


@inlined
def _begin(left: Any, a: int, right: Any, b: int, empty: float) -> Any:
    return left[0][a], left[0][a + 1], right[0][b], right[0][b + 1], empty


@inlined
def _going(merge: Any) -> Any:
    return (merge[0] < merge[1]) & (merge[2] < merge[3])


@inlined
def _step(gather: int, meet: int, left: Any, right: Any, merge: Any) -> Any:
    """Without a branch, since none here could be predicted."""
    i, end, j, other_end, result = merge
    x, y = left[1][i & _POSITIVE], right[1][j & _POSITIVE]
    met = apply(gather, result, apply(meet, float(left[2][i & _POSITIVE]), float(right[2][j & _POSITIVE])))
    return i + (x <= y), end, j + (y <= x), other_end, met if x == y else result


@inlined
def _finish(gather: int, meet: int, left: Any, right: Any, merge: Any) -> float:
    while _going(merge):
        merge = _step(gather, meet, left, right, merge)
    return merge[4]


@cache
def _kernels(fold: Fold) -> _Kernels:
    gather, meet, empty = *fold, fold.empty

    def one(starts: Array, items: Array, values: Array, a: int, b: int) -> float:
        table = starts, items, values
        return _finish(gather, meet, table, table, _begin(table, a, table, b, empty))

    def pairs(
        starts: Array,
        items: Array,
        values: Array,
        rows: Array,
        other_starts: Array,
        other_items: Array,
        other_values: Array,
        other_rows: Array,
        out: Array,
    ) -> None:
        left, right = (starts, items, values), (other_starts, other_items, other_values)
        # Each step waits for the one before it, so two merges side by side take little longer than one.
        for i in range(0, len(out), 2):
            j = min(i + 1, len(out) - 1)
            first = _begin(left, rows[i], right, other_rows[i], empty)
            second = _begin(left, rows[j], right, other_rows[j], empty)
            while _going(first) & _going(second):
                first, second = _step(gather, meet, left, right, first), _step(gather, meet, left, right, second)
            out[i], out[j] = _finish(gather, meet, left, right, first), _finish(gather, meet, left, right, second)

    def tile(
        starts: Array,
        items: Array,
        values: Array,
        first_run: Array,
        run_column: Array,
        run_bounds: Array,
        run_values: Array,
        out: Array,
    ) -> None:
        for row in range(len(out)):
            result = out[row]
            for column in range(_u(len(result))):
                result[column] = empty
            for entry in range(starts[row], starts[row + 1]):
                feature, own = items[entry], values[entry]
                for run in range(first_run[feature], first_run[feature + 1]):
                    to, source = _u(run_column[run]), _u(run_bounds[run])
                    for i in range(_u(run_bounds[run + _u(1)]) - source):
                        result[to + i] = apply(gather, result[to + i], apply(meet, own, run_values[source + i]))

    return _Kernels(Kernel(one, releases_gil=False), Kernel(pairs), Kernel(tile))
