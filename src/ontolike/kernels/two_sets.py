"""Folds for one pair of sets of rows, with the least overhead a call.

They mark features in scratch space that they leave as they found it, and hold the GIL so that threads can share it.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.compiling import Kernel, apply, inlined
from ontolike.kernels.overlap import Fold

_ABSENT = -np.inf
_SOME = np.zeros(1, np.int32)
_u = np.uint64


def fold_crossed(fold: Fold, table: Ragged, width: int) -> Callable[[Array, Array, Array], None]:
    """A function that fills a table with the fold of each of some rows and each of some others."""
    bound = (table.starts, table.items, table.values, np.full(width, _ABSENT))
    return partial(_kernels(fold)[0].entry(*bound, _SOME, _SOME, np.empty((1, 1))), *bound)


def fold_unions(fold: Fold, table: Ragged, width: int) -> Callable[[Array, Array], tuple[float, float, float]]:
    """A function from two sets of rows to the fold of their unions, and the sum of each union's values."""
    bound = (table.starts, table.items, table.values, np.full(width, _ABSENT), np.full(width, _ABSENT))
    return partial(_kernels(fold)[1].entry(*bound, _SOME, _SOME), *bound)


@inlined
def _entries(starts: Array, row: int) -> Any:
    return range(_u(starts[_u(row)]), _u(starts[_u(row + 1)]))


@inlined
def _mark(starts: Array, items: Array, values: Array, row: int, marks: Array) -> None:
    for entry in _entries(starts, row):
        marks[_u(items[entry])] = max(marks[_u(items[entry])], values[entry])


@cache
def _kernels(fold: Fold) -> tuple[Kernel, Kernel]:
    gather, meet, empty = *fold, fold.empty

    def crossed(starts: Array, items: Array, values: Array, out_marks: Array, a: Array, b: Array, out: Array) -> None:
        for i in range(len(a)):
            _mark(starts, items, values, a[i], out_marks)
            for j in range(len(b)):
                result = empty
                for entry in _entries(starts, b[j]):
                    own = out_marks[_u(items[entry])]
                    result = apply(gather, result, empty if own == _ABSENT else apply(meet, own, float(values[entry])))
                out[i, j] = result
            for entry in _entries(starts, a[i]):
                out_marks[_u(items[entry])] = _ABSENT

    def unions(
        starts: Array, items: Array, values: Array, out_a: Array, out_b: Array, a: Array, b: Array
    ) -> tuple[float, float, float]:
        for row in a:
            _mark(starts, items, values, row, out_a)
        for row in b:
            _mark(starts, items, values, row, out_b)
        result, total_a, total_b = empty, 0.0, 0.0
        for row in a:
            for entry in _entries(starts, row):
                feature = _u(items[entry])
                own, other, out_a[feature] = out_a[feature], out_b[feature], _ABSENT
                total_a += 0.0 if own == _ABSENT else own
                result = apply(gather, result, empty if min(own, other) == _ABSENT else apply(meet, own, other))
        for row in b:
            for entry in _entries(starts, row):
                own, out_b[_u(items[entry])] = out_b[_u(items[entry])], _ABSENT
                total_b += 0.0 if own == _ABSENT else own
        return result, total_a, total_b

    return Kernel(crossed, releases_gil=False), Kernel(unions, releases_gil=False)
