"""Levels, ancestor closures and cycles of a graph, given as each node's parents.

All of it is NumPy, a level at a time: opening an ontology never waits for Numba and never recurses.
"""

import numpy as np

from ontolike.errors import FileError
from ontolike.kernels.arrays import Array, Ragged, batches, distinct, firsts, offsets, spans

MOST_ANCESTRY = 300_000_000  # (concept, ancestor) pairs; the NCBI taxonomy has about 20 million


def levels(parents: Ragged) -> list[Array]:
    """The nodes by their longest depth, roots first. Nodes on or below a cycle are in no level."""
    children = parents.transposed(len(parents))
    waiting = parents.sizes.copy()
    found = []
    level = np.flatnonzero(waiting == 0)
    ancestry = 0
    while len(level):
        found.append(level)
        ancestry += len(level) * len(found)
        _refuse_past_limit(ancestry)
        below = children.take(level).items
        np.subtract.at(waiting, below, 1)
        level = distinct(below[waiting[below] == 0])
    return found


def closure(parents: Ragged, by_level: list[Array]) -> Ragged:
    """Each node's ancestors, itself included, rising; their values are the cheapest sums of edge values."""
    count = len(parents)
    starts, sizes = np.zeros(count, np.int64), np.zeros(count, np.int64)
    items, costs = np.empty(16 * count, np.int32), np.empty(16 * count, parents.values.dtype)
    used = 0
    parts = []
    for level in by_level:
        above = parents.take(level)
        for batch in batches(above.reduce(np.add, sizes[above.items], 0) + 1, 1 << 21):
            nodes, edges = level[batch], above.take(batch)
            inherited = sizes[edges.items]
            source = spans(starts[edges.items], inherited)
            own = np.arange(len(nodes)) << 32
            keys = np.concatenate([np.repeat(own[edges.owners()], inherited) | items[source], own | nodes])
            cost = np.zeros(len(keys), costs.dtype)
            np.add(costs[source], np.repeat(edges.values, inherited), out=cost[: len(source)])
            order = np.argsort(keys, kind="stable")
            kept = np.flatnonzero(firsts(keys[order]))
            keys, end = keys[order[kept]], used + len(kept)
            _refuse_past_limit(end)
            if end > len(items):
                items, costs = _grown(items[:used], 2 * end), _grown(costs[:used], 2 * end)
            items[used:end] = keys.astype(np.int32)
            costs[used:end] = np.minimum.reduceat(cost[order], kept)
            sizes[nodes] = np.bincount(keys >> 32)
            starts[nodes] = used + offsets(sizes[nodes])[:-1]
            parts.append((nodes, slice(used, end)))
            used = end
    final = offsets(sizes)
    ancestors, cheapest = np.empty(used, np.int32), np.empty(used, costs.dtype)
    for nodes, part in parts:
        target = spans(final[nodes], sizes[nodes])
        ancestors[target], cheapest[target] = items[part], costs[part]
    return Ragged(final, ancestors, cheapest)


def preorder(parents: Ragged, by_level: list[Array], depth: Array) -> Array:
    """Each node's place in a depth-first walk of the tree of deepest parents.

    In this order the descendants of a node lie in a few runs, which the kernels fill at memory speed.
    """
    chosen = parents.reduce(np.maximum, depth[parents.items].astype(np.int64) << 32 | parents.items, -1)
    above = chosen.astype(np.int32)  # -1 for a root, which addresses the spare last entry below
    size = np.ones(len(parents) + 1, np.int64)
    for level in reversed(by_level):
        np.add.at(size, above[level], size[level])
    place = np.full(len(parents) + 1, -1, np.int64)
    for level in by_level:
        nodes = level[np.argsort(above[level], kind="stable")]
        before = offsets(size[nodes])[:-1]
        eldest = np.maximum.accumulate(before * firsts(above[nodes]))
        place[nodes] = place[above[nodes]] + 1 + before - eldest
    return place[:-1].astype(np.int32)


def reaches(ancestors: Ragged, nodes: Array, targets: Array) -> Array:
    """Whether each target is among the ancestors of the node beside it."""
    found = np.zeros(len(nodes), bool)
    for batch in batches(ancestors.sizes[nodes], 1 << 22):
        rows = ancestors.take(nodes[batch])
        found[batch] = rows.reduce(np.logical_or, rows.items == np.repeat(targets[batch], rows.sizes), False)
    return found


def merged(parents: Ragged) -> Array:
    """For each node, the lowest node of the cycle that it lies on, or itself."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    count = len(parents)
    edges = csr_array((np.ones(len(parents.items), bool), parents.items, parents.starts), (count, count))
    _, component = connected_components(edges, connection="strong")
    _, lowest = np.unique(component, return_index=True)
    return lowest[component].astype(np.int32)


def one_cycle(parents: Ragged, by_level: list[Array]) -> list[int]:
    """The nodes of one cycle, from child to parent, in a graph whose levels leave some nodes out."""
    stuck = np.ones(len(parents), bool)
    for level in by_level:
        stuck[level] = False
    trail: dict[int, int] = {}
    node = int(np.argmax(stuck))
    while node not in trail:
        trail[node] = len(trail)
        node = int(parents[node][stuck[parents[node]]][0])
    return list(trail)[trail[node] :]


def _grown(filled: Array, size: int) -> Array:
    larger = np.empty(size, filled.dtype)
    larger[: len(filled)] = filled
    return larger


def _refuse_past_limit(ancestry: int) -> None:
    if ancestry > MOST_ANCESTRY:
        raise FileError(
            f"The hierarchy is too deep: its concepts have more than {MOST_ANCESTRY:,} ancestors in all. "
            "Check that the chosen relations are hierarchical."
        )
