"""Keep the closest cells of each row of a tile."""

import numpy as np

from ontolike.kernels.arrays import Array, spans
from ontolike.kernels.compiling import Kernel, inlined, ledger

_LAST = 2**31 - 1


def closest(tile: Array, k: int | None, limit: float | None, *, distance: bool) -> tuple[Array, Array]:
    """The rows and columns of the cells that are at least as close as the limit and among their row's k closest.

    With k they come closest first, ties by column and NaN last; without it, by column.
    """
    sign = -1.0 if distance else 1.0
    if len(tile) == 1 and k and 64 * k < tile.size and not ledger.compiles():
        # Uncompiled, the kernel is slow enough that it pays to show it only the cells that have a chance.
        further = -sign * tile[0]
        near = np.flatnonzero(~(further > np.partition(further, k - 1)[k - 1]))
        rows, columns = _select(tile[:, near], k, limit, sign)
        return rows, near[columns]
    return _select(tile, k, limit, sign)


def _select(tile: Array, k: int | None, limit: float | None, sign: float) -> tuple[Array, Array]:
    # Scores are single precision, so a limit of 0.7 has to admit the score that prints as 0.7.
    floor = -np.inf if limit is None else sign * float(np.float32(limit))
    most = tile.shape[1] if k is None else min(k, tile.shape[1])
    columns, keys = np.empty((len(tile), most), np.int32), np.empty(most)
    counts = np.zeros(len(tile), np.int64)
    if most:
        _closest.run(tile.size * 2e-7, tile, sign, floor, keys, columns, counts)
    rows = np.repeat(np.arange(len(tile)), counts)
    entries = spans(np.arange(len(tile)) * most, counts)
    kept = columns.ravel()[entries]
    if k is None:
        return rows, kept
    # One sort of integers, with the score in the upper half and the column in the lower.
    bits = (np.float32(-sign) * tile[rows, kept] + np.float32(0)).view(np.int32).astype(np.int64)
    ranks = np.where(np.isnan(tile[rows, kept]), _LAST, np.where(bits < 0, bits ^ _LAST, bits))
    ordered = np.full(columns.shape, np.iinfo(np.int64).max)
    ordered.ravel()[entries] = ranks << 32 | kept
    ordered.sort()
    return rows, ordered.ravel()[entries].astype(np.int32)


@inlined
def _sift(keys: Array, columns: Array, row: int, at: int) -> None:
    """Move an entry down a heap whose top is the worst cell: the lowest key, and of equals the last column."""
    while 2 * at + 1 < len(keys):
        worst = at
        for child in range(2 * at + 1, min(2 * at + 3, len(keys))):
            if keys[child] < keys[worst] or (keys[child] == keys[worst] and columns[row, child] > columns[row, worst]):
                worst = child
        if worst == at:
            return
        keys[at], keys[worst] = keys[worst], keys[at]
        columns[row, at], columns[row, worst] = columns[row, worst], columns[row, at]
        at = worst


@Kernel
def _closest(tile: Array, sign: float, floor: float, out_keys: Array, out: Array, out_counts: Array) -> None:
    most, width = len(out_keys), tile.shape[1]
    for row in range(tile.shape[0]):
        count = seen = 0
        while count < most and seen < width:
            key = sign * tile[row, seen]
            if key >= floor or floor == -np.inf:
                out_keys[count], out[row, count] = key if key == key else -np.inf, seen
                count += 1
            seen += 1
        out_counts[row] = count
        if seen == width:
            continue
        for at in range(most // 2, -1, -1):
            _sift(out_keys, out, row, at)
        worst = out_keys[0]
        for column in range(max(seen, 0), width):
            if sign * tile[row, column] > worst:
                out_keys[0], out[row, 0] = sign * tile[row, column], column
                _sift(out_keys, out, row, 0)
                worst = out_keys[0]
