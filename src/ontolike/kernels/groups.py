"""Reduce a tile of scores over groups of its columns or rows: the two halves of a best match."""

from functools import cache
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.compiling import ADD, NEUTRAL, UFUNCS, Kernel, apply, inlined, ledger

LANES = 8  # rows that are reduced together, so that a member is looked up once for all of them
_u = np.uint64


def accumulator(operation: int, *shape: int) -> Array:
    """Sums need double precision to agree with a single call; extremes lose nothing in single."""
    return np.full(shape, NEUTRAL[operation], _dtype(operation))


def over_columns(operation: int, tile: Array, groups: Ragged) -> Array:
    """For each row of the tile and each group of its columns, the reduction of those cells. No group is empty."""
    out = np.empty((len(tile), len(groups)), _dtype(operation))
    if ledger.compiles(len(tile) * (len(groups.items) * 3e-9 + 1e-5)):
        lanes = np.empty((tile.shape[1], LANES), out.dtype)
        _kernels(operation)[0](tile, groups.starts.view(_u), groups.items.view(np.uint32), lanes, out)
    else:
        for row, result in zip(tile, out, strict=True):
            result[:] = groups.reduce(UFUNCS[operation], row.astype(out.dtype)[groups.items], NEUTRAL[operation])
    return out


def into_rows(operation: int, tile: Array, holders: Ragged, out: Array) -> None:
    """Reduce each row of the tile into the rows of `out` that hold it."""
    if ledger.compiles(len(holders.items) * (tile.shape[1] * 1e-9 + 2e-6)):
        _kernels(operation)[1](tile, holders.starts, holders.items, out)
    else:
        for row, holder in zip(holders.owners().tolist(), holders.items.tolist(), strict=True):
            UFUNCS[operation](out[holder], tile[row], out=out[holder])


def _dtype(operation: int) -> type[np.floating]:
    return np.float64 if operation == ADD else np.float32


@inlined
def _eight(lanes: Array, at: Any) -> Any:
    return (
        lanes[at, 0],
        lanes[at, 1],
        lanes[at, 2],
        lanes[at, 3],
        lanes[at, 4],
        lanes[at, 5],
        lanes[at, 6],
        lanes[at, 7],
    )


@inlined
def _apply_eight(operation: int, x: Any, y: Any) -> Any:
    """Written out, because a tuple stays in registers where an array would not."""
    return (
        apply(operation, x[0], y[0]),
        apply(operation, x[1], y[1]),
        apply(operation, x[2], y[2]),
        apply(operation, x[3], y[3]),
        apply(operation, x[4], y[4]),
        apply(operation, x[5], y[5]),
        apply(operation, x[6], y[6]),
        apply(operation, x[7], y[7]),
    )


@cache
def _kernels(operation: int) -> tuple[Kernel, Kernel]:
    def over_columns(tile: Array, starts: Array, members: Array, out_lanes: Array, out: Array) -> None:
        last = len(tile) - 1
        for top in range(0, len(tile), LANES):
            if top == last:
                row = tile[top]
                for group in range(_u(len(starts) - 1)):
                    single = out.dtype.type(row[members[starts[group]]])
                    for entry in range(starts[group] + _u(1), starts[group + _u(1)]):
                        single = apply(operation, single, row[members[entry]])
                    out[top, group] = single
                return
            for column in range(_u(tile.shape[1])):
                for lane in range(LANES):  # past the end, the last row is done again
                    out_lanes[column, lane] = tile[_u(min(top + lane, last)), column]
            for group in range(_u(len(starts) - 1)):
                result = _eight(out_lanes, members[starts[group]])
                for entry in range(starts[group] + _u(1), starts[group + _u(1)]):
                    result = _apply_eight(operation, result, _eight(out_lanes, members[entry]))
                for lane in range(LANES):
                    out[_u(min(top + lane, last)), group] = result[lane]

    def into_rows(tile: Array, starts: Array, holders: Array, out: Array) -> None:
        for i in range(len(tile)):
            row = tile[i]
            for entry in range(starts[i], starts[i + 1]):
                result = out[holders[entry]]
                for j in range(_u(len(row))):
                    result[j] = apply(operation, result[j], row[j])

    return Kernel(over_columns), Kernel(into_rows)
