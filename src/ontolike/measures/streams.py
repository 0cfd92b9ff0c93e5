"""Score rows against columns a block at a time, and keep only what was asked for."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ontolike.errors import OptionError, require_whole
from ontolike.kernels.arrays import Array
from ontolike.kernels.selection import closest
from ontolike.kernels.threads import Progress, in_order, require_polars, slices
from ontolike.measures.batches import SETS, lifted, take
from ontolike.measures.operands import Side
from ontolike.measures.results import grid
from ontolike.measures.tiles import Columns

if TYPE_CHECKING:
    import polars as pl

T = TypeVar("T")

_ROWS_A_FRAME = 1 << 19
_MIRRORED_CELLS = 1 << 23  # each takes 8 more bytes for a while


@dataclass(frozen=True)
class Cut:
    """Which cells of a row to keep."""

    k: int | None = None
    limit: float | None = None

    def __post_init__(self) -> None:
        if self.k is not None:
            require_whole("k", self.k)
        if self.limit is not None and (not isinstance(self.limit, int | float | np.number) or math.isnan(self.limit)):
            raise OptionError(f"min_score must be a number, not {self.limit!r}.")


@dataclass(frozen=True)
class Job:
    rows: Side
    side: Side  # of the columns
    columns: Columns

    def fill(self, part: slice, out: Array | None = None) -> Array:
        """The scores of some rows."""
        out = np.empty((part.stop - part.start, len(self.side)), np.float32) if out is None else out
        whole = len(out) == len(self.rows)
        self.columns.fill(self.rows.batch if whole else take(self.rows.batch, part), out)
        if self.rows.missing is not None:
            out[self._missing(part)] = np.nan
        if self.side.missing is not None:
            out[:, self.side.missing] = np.nan
        return out

    def dense(self, out: Array) -> None:
        """All the scores."""
        engine, batch = self.columns.engine, self.rows.batch
        square = self.rows is self.side and self.rows.missing is None and out.size <= _MIRRORED_CELLS
        if not (square and engine.symmetric and engine.combiner.both_ways and engine.grouping(batch, batch) == SETS):
            list(self.each_block(lambda part: self.fill(part, out[part])))
            return
        # Of sets against themselves, the best matches of one direction are those of the other, transposed.
        one_way = replace(engine, combiner=engine.combiner._replace(finish=lambda a, *_: a, both_ways=False))
        job, matches = Job(self.rows, self.side, Columns(one_way, batch)), np.empty(out.shape)
        list(job.each_block(lambda part: engine.closeness(job.fill(part, matches[part]))))
        sizes = lifted(batch, SETS).members.sizes.astype(float)

        def finish(part: slice) -> None:
            out[part] = engine.combiner.finish(matches[part], matches[:, part].T, sizes[part, None], sizes)
            engine.closeness(out[part])

        list(in_order(finish, slices(len(out), (1 << 17) // len(out)), engine.threads if out.size > 1 << 18 else 1))

    def only(self, part: slice) -> Job:
        """The same job for some of its rows."""
        naming, missing = self.rows.naming, self._missing(part)
        rows = Side(take(self.rows.batch, part), lambda at: naming(at + part.start), missing if len(missing) else None)
        return Job(rows, self.side, self.columns)

    def each_block(self, work: Callable[[slice], T], progress: Progress | None = None) -> Iterator[tuple[slice, T]]:
        blocks = self.columns.blocks(self.rows.batch)
        for part, result in zip(blocks, in_order(work, blocks, self.columns.engine.threads), strict=True):
            yield part, result
            if progress:
                progress(part.stop, len(self.rows))

    def cells(self, part: slice, cut: Cut) -> tuple[Array, Array, Array]:
        """The row, column and score of the cells to keep. An unknown row keeps one, in column -1."""
        tile = self.fill(part)
        rows, columns = closest(tile, cut.k, cut.limit, distance=self.columns.engine.distance)
        scores = tile[rows, columns]
        if len(missing := self._missing(part)):
            known = ~np.isin(rows, missing)
            at = np.searchsorted(rows[known], missing)
            fillers = (rows, missing), (columns, -1), (scores, np.nan)
            rows, columns, scores = (np.insert(array[known], at, filler) for array, filler in fillers)
        return rows + part.start, columns, scores

    def long(self, cut: Cut, labels: bool, progress: Progress | None) -> Iterator[pl.DataFrame]:
        """Frames with a row a pair; at least one, so that an empty result has its columns."""
        require_polars()
        width = len(self.side)
        if not len(self.rows) or not width:
            yield self._frame(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32), labels)
        elif cut == Cut():
            for part, tile in self.each_block(self.fill, progress):
                for piece in slices(len(tile), _ROWS_A_FRAME // width):
                    rows = np.arange(part.start + piece.start, part.start + piece.stop, dtype=np.uint32)
                    columns = np.tile(np.arange(width, dtype=np.uint32), len(rows))
                    yield self._frame(np.repeat(rows, width), columns, tile[piece].ravel(), labels)
        else:
            for _, cells in self.each_block(lambda part: self.cells(part, cut), progress):
                for piece in slices(max(1, len(cells[0])), _ROWS_A_FRAME):
                    rows, columns, scores = (array[piece] for array in cells)
                    yield self._frame(rows, columns, scores, labels)

    def wide(self, progress: Progress | None) -> Iterator[pl.DataFrame]:
        for part, tile in self.each_block(self.fill, progress):
            yield grid(self.rows.names[0][part], self.side.names[0], tile)

    def _frame(self, rows: Array, columns: Array, scores: Array, labels: bool) -> pl.DataFrame:
        import polars as pl

        picked = pl.Series(columns) if columns.dtype == np.uint32 else pl.Series(columns).replace(-1, None)
        ends = (("subject", self.rows, pl.Series(rows)), ("object", self.side, picked))
        names = {
            f"{end}_{column}": side.table[column].gather(positions)
            for end, side, positions in ends
            for column in (["id", "label"] if labels else ["id"])
        }
        return pl.DataFrame({**names, "score": scores})

    def _missing(self, part: slice) -> Array:
        missing = np.zeros(0, int) if self.rows.missing is None else self.rows.missing
        return missing[(missing >= part.start) & (missing < part.stop)] - part.start
