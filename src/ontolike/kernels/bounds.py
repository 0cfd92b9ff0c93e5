"""The last step of a score: keep it in its range, and settle the two cases that a formula cannot."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.kernels.compiling import Kernel, ledger

_u = np.uint64


class Bounds(NamedTuple):
    low: float  # also what 0 / 0 becomes
    high: float
    unrelated: float  # the score of two things that share nothing
    same: float  # the score of a thing with itself; NaN leaves it to the formula

    def settle(self, scores: Array, apart: Array, equal: Array) -> Array:
        settled = np.where(apart, self.unrelated, np.minimum(np.fmax(scores, self.low), self.high))
        return settled if self.same != self.same else np.where(equal, self.same, settled)

    def settle_tile(
        self, scores: Array, fold: Array, empty: float, keys: tuple[Array, Array], position: Array, out: Array
    ) -> None:
        """`settle` into `out`, whose column j is column position[j] of the scores, or j if there are no positions.

        Two things are apart where their fold is `empty`, and equal where their keys are.
        """
        if ledger.compiles(scores.size * 5e-9):
            limits = np.array([*self, empty], scores.dtype)
            _settle(scores, fold, limits, *keys, position, np.empty(scores.shape[1], np.float32), out)
        else:
            settled = self.settle(scores, fold == empty, keys[0][:, None] == keys[1])
            out[:] = settled[:, position] if len(position) else settled

    def settler(self, empty: float) -> Callable[[Array, Array, Array, Array], Array]:
        """`settle_tile` for small tiles of float64 and keys of int32, with the least overhead a call."""
        limits, no_keys, no_row, tile = np.array([*self, empty]), np.zeros(0, np.int32), np.zeros(0), np.zeros((1, 1))
        kernel = _settle.entry(tile, tile, limits, no_keys, no_keys, no_keys, no_row, tile)

        def settled(scores: Array, fold: Array, rows: Array, columns: Array) -> Array:
            out = np.empty(fold.shape)
            kernel(np.ascontiguousarray(scores), fold, limits, rows, columns, no_keys, no_row, out)
            return out

        return settled


@Kernel
def _settle(
    scores: Array, fold: Array, limits: Array, rows: Array, columns: Array, position: Array, out_row: Array, out: Array
) -> None:
    low, high, unrelated, same, empty = limits[0], limits[1], limits[2], limits[3], limits[4]
    for i in range(len(scores)):
        key, result = rows[i], out[i]
        settled = out_row if len(position) else result
        for j in range(_u(len(columns))):
            score = scores[i, j]
            score = score if score > low else low
            score = score if score < high else high
            score = unrelated if fold[i, j] == empty else score
            settled[j] = same if (columns[j] == key) & (same == same) else score
        for j in range(_u(len(position))):
            result[j] = settled[position[j]]
