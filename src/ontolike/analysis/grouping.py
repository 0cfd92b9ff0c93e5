"""Partitions of a square matrix of distances."""

import math

import numpy as np

from ontolike.kernels.arrays import Array, distinct
from ontolike.kernels.threads import slices

_CANDIDATES = 48
_NEAR_ENOUGH = 0.95  # of the best silhouette; the fewest groups that reach this are chosen


def tree_of(apart: Array) -> tuple[Array, Array]:
    """SciPy's average linkage, and its leaves in order."""
    if len(apart) < 2:
        return np.zeros((0, 4)), np.arange(len(apart))
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    tree = linkage(squareform(apart, checks=False), "average")
    return tree, leaves_list(tree)


def cut(tree: Array, leaves: Array, count: int) -> Array:
    """Each thing's group, with the last count - 1 merges undone."""
    group = np.empty(len(leaves), np.int64)
    group[leaves] = np.searchsorted(np.sort(_splits(tree)[: count - 1]), np.arange(len(leaves)), side="right")
    return group


def best_count(apart: Array, tree: Array, leaves: Array) -> int:
    """By the mean silhouette, from 2 groups to three times the root of the number of things."""
    total = len(leaves)
    if total < 3 or not apart.any():
        return 1
    most = min(total - 1, round(3 * math.sqrt(total)))
    counts = distinct(np.geomspace(2, most, _CANDIDATES).round().astype(int)).tolist()
    fit = silhouettes(apart, tree, leaves, counts)
    return counts[int(np.argmax(fit >= min(fit.max(), _NEAR_ENOUGH * fit.max())))]


def silhouettes(apart: Array, tree: Array, leaves: Array, counts: list[int]) -> Array:
    """In the order of the leaves each group is a run, so one running sum along a row serves every cut."""
    total, splits, fit = len(leaves), _splits(tree), np.zeros(len(counts))
    bounds = [np.sort([0, *splits[: count - 1], total]) for count in counts]
    for part in slices(total, (1 << 20) // total):
        rows = np.arange(part.stop - part.start)
        running = np.zeros((len(rows), total + 1))
        np.cumsum(apart[leaves[part]].take(leaves, axis=1), axis=1, dtype=float, out=running[:, 1:])
        for number, ends in enumerate(bounds):
            sums, sizes = np.diff(running[:, ends]), np.diff(ends)
            own = np.searchsorted(ends, rows + part.start, side="right") - 1
            within = sums[rows, own] / np.maximum(sizes[own] - 1, 1)
            sums[rows, own] = np.inf
            nearest = (sums / sizes).min(axis=1)
            fit[number] += ((nearest - within) / np.maximum(np.maximum(nearest, within), 1e-12))[sizes[own] > 1].sum()
    return fit / total


def around_leaders(apart: Array, by_merit: Array, limit: float) -> Array:
    """Each thing in turn joins the nearest leader within the limit, or else becomes a leader."""
    group, nearest, led = np.zeros(len(apart), np.int64), np.full(len(apart), np.inf), 0
    waiting = np.ones(len(apart), bool)
    for thing in by_merit.tolist():
        waiting[thing] = False
        if nearest[thing] > limit:
            closer = waiting & (apart[thing] < nearest)
            nearest[closer], group[closer], group[thing] = apart[thing][closer], led, led
            led += 1
    return group


def _splits(tree: Array) -> Array:
    """For each merge, the last first, the place among the leaves where its two sides meet."""
    total = len(tree) + 1
    size, start, splits = [1] * total + tree[:, 3].astype(int).tolist(), [0] * (2 * total - 1), []
    for node, (left, right) in reversed(list(enumerate(tree[:, :2].astype(int).tolist(), total))):
        start[left], start[right] = start[node], start[node] + size[left]
        splits.append(start[right])
    return np.array(splits, np.int64)
