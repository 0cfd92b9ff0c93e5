"""Score batches of any level with a scorer of concepts: all against all as tiles, or position by position."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, batches, spans
from ontolike.kernels.compiling import NEUTRAL, UFUNCS, ledger
from ontolike.kernels.groups import LANES, accumulator, into_rows, over_columns
from ontolike.kernels.threads import in_order, slices
from ontolike.measures.batches import CONCEPTS, SETS, WORDS, Batch, Groups, flattened, level, lifted, take
from ontolike.measures.combiners import BEST_SENSE, Combiner
from ontolike.measures.scorer import Scorer, Tiler, Units

_WORTH_THREADS = 1 << 20  # cells
_BLOCK_CELLS = 1 << 21  # of one job's result, for concepts
_GROUP_BLOCK_CELLS = 1 << 22  # for words and sets, where a larger block scores fewer members twice
_PAIRS_A_JOB = 1 << 15


@dataclass(frozen=True)
class Engine:
    scorer: Scorer
    combiner: Combiner
    distance: bool
    threads: int
    symmetric: bool = False  # whether the scorer is

    def units(self, batch: Batch) -> Units:
        return flattened(batch) if self.scorer.whole_sets else batch

    def grouping(self, left: Batch, right: Batch) -> int | None:
        """The level whose groups have to be combined first; None if the scorer takes the two as they are."""
        top = max(level(left), level(right))
        return None if top == CONCEPTS or (top == SETS and self.scorer.whole_sets) else top

    def combiner_at(self, top: int) -> Combiner:
        return BEST_SENSE if top == WORDS else self.combiner

    def closeness(self, scores: Array) -> Array:
        """Combiners take higher for closer, so distances pass through them negated."""
        return np.subtract(0, scores, out=scores) if self.distance else scores

    def pairs(self, left: Batch, right: Batch) -> Array:
        costs = _costs(left) * _costs(right) if self.grouping(left, right) else None
        jobs = slices(len(left), _PAIRS_A_JOB) if costs is None else list(batches(costs, 4 * _PAIRS_A_JOB))
        if len(jobs) == 1:
            return self._pairs(left, right)
        ledger.compiles(5e-7 * (len(left) if costs is None else costs.sum()))
        parts = in_order(lambda part: self._pairs(take(left, part), take(right, part)), jobs, self.threads)
        return np.concatenate([np.zeros(0), *parts])

    def two_sets(self, first: Array, second: Array) -> float:
        """`pairs` for one set of concepts on each side, with far less overhead."""
        if self.scorer.whole_sets:
            return self.scorer.two_sets(first, second)
        if len(first) * len(second) > _GROUP_BLOCK_CELLS:
            out = np.empty((1, 1), np.float32)
            rows, columns = (Groups(SETS, Ragged.of([np.arange(len(each))]), each) for each in (first, second))
            Columns(self, columns).fill(rows, out)
            return float(out[0, 0])
        inner, outer = UFUNCS[self.combiner.inner], UFUNCS[self.combiner.outer]
        scores = self.closeness(self.scorer.crossed(first, second))
        forward, backward = outer.reduce(inner.reduce(scores, 1)), outer.reduce(inner.reduce(scores, 0))
        score = float(self.combiner.finish(forward, backward, len(first), len(second)))
        return 0 - score if self.distance else score

    def _pairs(self, left: Batch, right: Batch) -> Array:
        top = self.grouping(left, right)
        if top is None:
            return self.scorer.pairs(self.units(left), self.units(right))
        combiner, first, second = self.combiner_at(top), lifted(left, top), lifted(right, top)
        inner, outer = UFUNCS[combiner.inner], UFUNCS[combiner.outer]
        # A row for each member on the left, holding the entries of the members that it is to meet.
        owners = first.members.owners()
        sizes = second.members.sizes[owners]
        cells = Ragged(np.cumsum(np.append(0, sizes)), spans(second.members.starts[owners], sizes))
        met = take(first.of, np.repeat(first.members.items, sizes)), take(second.of, second.members.items[cells.items])
        scores = self.closeness(self._pairs(*met))
        forward, backward = first.members.reduce(outer, cells.reduce(inner, scores, 0), 0), None
        if combiner.both_ways:
            matches = np.full(len(second.members.items), NEUTRAL[combiner.inner])
            inner.at(matches, cells.items, scores)
            backward = second.members.reduce(outer, matches, 0)
        return self.closeness(combiner.finish(forward, backward, first.members.sizes, second.members.sizes))


class Columns:
    """A batch, prepared once to be the columns of any number of tiles."""

    def __init__(self, engine: Engine, batch: Batch) -> None:
        self.engine, self.batch = engine, batch

    def __len__(self) -> int:
        return len(self.batch)

    def blocks(self, rows: Batch) -> list[slice]:
        """Cut rows into jobs that bound memory and keep every thread busy. Warns the ledger of what is coming."""
        cells = len(_innermost(rows)) * len(_innermost(self.batch))
        ledger.compiles(cells * 6e-8 if len(rows) > LANES else 0)
        if self.engine.grouping(rows, self.batch) is None:
            most = max(1, _BLOCK_CELLS // max(1, len(self)))
        else:
            most = max(1, _GROUP_BLOCK_CELLS // max(1, len(self), len(_innermost(self.batch))))
        threads = self.engine.threads if cells > _WORTH_THREADS else 1
        rounds = -(-len(rows) // (most * threads))
        return slices(len(rows), -(-len(rows) // max(1, rounds * threads)))

    def fill(self, rows: Batch, out: Array) -> None:
        """Score every row with every column, into a C-contiguous float32 array."""
        if not out.size:
            return
        top = self.engine.grouping(rows, self.batch)
        if top is not None:
            self._combine(lifted(rows, top), top, out)
            return
        units = self.engine.units(rows)
        for part in slices(len(units), self._rows_a_tile):
            self._tiler(units.take(part) if isinstance(units, Ragged) else units[part], out[part])

    def _combine(self, rows: Groups, top: int, out: Array) -> None:
        """Each distinct member of the rows is scored once, and its tile serves both directions."""
        engine, combiner = self.engine, self.engine.combiner_at(top)
        grouped = level(self.batch) == top
        members, groups = self._members if grouped else self, lifted(self.batch, top).members
        forward = accumulator(combiner.outer, len(rows), len(self))
        matches = accumulator(combiner.inner, len(rows) * combiner.both_ways, len(members))
        holders = rows.members.transposed(len(rows.of))
        step = -(-members._rows_a_tile // LANES) * LANES
        buffer = np.empty((min(step, len(rows.of)), len(members)), np.float32)
        for part in slices(len(rows.of), step):
            tile, holding = buffer[: part.stop - part.start], holders.take(part)
            members.fill(take(rows.of, part), tile)
            engine.closeness(tile)
            into_rows(combiner.outer, over_columns(combiner.inner, tile, groups) if grouped else tile, holding, forward)
            if combiner.both_ways:
                into_rows(combiner.inner, tile, holding, matches)
        sizes = groups.sizes.astype(float)
        for part in slices(len(rows), max(LANES, self._rows_a_tile // LANES * LANES)):
            backward = matches[part]
            if combiner.both_ways and grouped:
                backward = over_columns(combiner.outer, backward, groups)
            out[part] = combiner.finish(forward[part], backward, rows.members.sizes[part, None].astype(float), sizes)
        engine.closeness(out)

    @property
    def _rows_a_tile(self) -> int:
        return max(1, self.engine.scorer.tile_cells // len(self))

    @cached_property
    def _tiler(self) -> Tiler:
        return self.engine.scorer.against(self.engine.units(self.batch))

    @cached_property
    def _members(self) -> Columns:
        assert isinstance(self.batch, Groups)
        return Columns(self.engine, self.batch.of)


def _innermost(batch: Batch) -> Array:
    return _innermost(batch.of) if isinstance(batch, Groups) else batch


def _costs(batch: Batch) -> Array:
    """How many concepts each entry stands for."""
    if isinstance(batch, Groups):
        return batch.members.reduce(np.add, _costs(batch.of)[batch.members.items], 0)
    return np.ones(len(batch), np.int64)
