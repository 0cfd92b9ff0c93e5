"""The links that count as 'is a kind of', and what follows from them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontolike.errors import OptionError
from ontolike.kernels import graph
from ontolike.kernels.arrays import Array, Ragged, Stored, batches, firsts, offsets


@dataclass(frozen=True, eq=False, repr=False)
class Edges(Stored):
    child: Array
    parent: Array
    implied: Array  # from a logical definition or a reasoner

    def where(self, kept: Array) -> Edges:
        return Edges(self.child[kept], self.parent[kept], self.implied[kept])


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(Stored):
    parents: Ragged
    ancestors: Ragged  # each concept among its own, rising; values are the cheapest sums of edge costs
    depth: Array  # the longest way from a root, counted in nodes
    place: Array  # in a depth-first walk; see graph.preorder

    @classmethod
    def of(cls, count: int, relations: Sequence[tuple[Edges, np.generic]], show: Callable[[int], str]) -> Hierarchy:
        """From the edges of some relations, each with its cost. A cycle is an error that `show` words.

        An implied edge is left out where its parent can be reached without it: a shortcut would change distances.
        """
        child, parent, implied = (
            np.concatenate([getattr(edges, part) for edges, _ in relations]) for part in ("child", "parent", "implied")
        )
        cost = np.concatenate([np.full(len(edges.child), cost) for edges, cost in relations])

        def over(kept: Array) -> Hierarchy:
            return cls._over(_cheapest(count, child[kept], parent[kept], cost[kept]), show)

        hierarchy = over(~implied)
        needed = implied.copy()
        needed[implied] = ~graph.reaches(hierarchy.ancestors, child[implied], parent[implied])
        if not needed.any():
            return hierarchy
        hierarchy = over(~implied | needed)
        others = hierarchy.parents.take(child[needed])
        target = np.repeat(parent[needed], others.sizes)
        detour = graph.reaches(hierarchy.ancestors, others.items, target) & (others.items != target)
        needed[needed] = ~others.reduce(np.logical_or, detour, False)
        return over(~implied | needed) if detour.any() else hierarchy

    @classmethod
    def _over(cls, parents: Ragged, show: Callable[[int], str]) -> Hierarchy:
        by_level = graph.levels(parents)
        if sum(map(len, by_level)) < len(parents):
            cycle = graph.one_cycle(parents, by_level)
            path = " -> ".join([*map(show, cycle[:12]), *["..."] * (len(cycle) > 12), show(cycle[0])])
            raise OptionError(f"The chosen relations make a cycle: {path}. Choose fewer relations.")
        depth = np.zeros(len(parents), np.int32)
        for number, level in enumerate(by_level, 1):
            depth[level] = number
        return cls(parents, graph.closure(parents, by_level), depth, graph.preorder(parents, by_level, depth))

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def children(self) -> Ragged:
        return self.parents.transposed(len(self))

    @cached_property
    def roots(self) -> Array:
        return np.flatnonzero(self.parents.sizes == 0)

    @cached_property
    def is_leaf(self) -> Array:
        return np.bincount(self.parents.items, minlength=len(self)) == 0

    def under(self, concept: int) -> Array:
        """A concept and its descendants, rising."""
        entries = np.flatnonzero(self.ancestors.items == concept)
        return (np.searchsorted(self.ancestors.starts, entries, side="right") - 1).astype(np.int32)

    def count_below(self, counted: Array | None = None) -> Array:
        """For each concept, how many of the counted concepts (by default all) lie at or below it."""
        counts = np.zeros(len(self), np.int64)
        for batch in batches(self.ancestors.sizes, 1 << 22):
            rows = self.ancestors.take(batch)
            items = rows.items if counted is None else rows.items[np.repeat(counted[batch], rows.sizes)]
            counts += np.bincount(items, minlength=len(self))
        return counts

    def count_sets(self, sets: Ragged) -> Array:
        """For each concept, how many of the sets have a member at or below it."""
        return sets.count_through(Ragged(self.ancestors.starts, self.ancestors.items), len(self))

    def path(self, concept: int, ancestor: int) -> list[int]:
        """A shortest way up from a concept to one of its ancestors."""
        way = [concept]
        while way[-1] != ancestor:
            above = self.parents[way[-1]]
            rows = self.ancestors.take(above)
            hits = rows.items == ancestor
            way.append(int(above[rows.owners()[hits][np.argmin(rows.values[hits])]]))
        return way


def _cheapest(count: int, child: Array, parent: Array, cost: Array) -> Ragged:
    """Each concept's parents, with the cheapest of parallel edges."""
    keys = child.astype(np.int64) << 32 | parent
    order = np.lexsort((cost, keys))
    order = order[firsts(keys[order]) & (child != parent)[order]]
    return Ragged(offsets(np.bincount(child[order], minlength=count)), parent[order].astype(np.int32), cost[order])
