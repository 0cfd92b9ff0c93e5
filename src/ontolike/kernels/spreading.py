"""The best path from some nodes to all others, where a path scores the product of its edges' weights."""

from ontolike.kernels.arrays import Array
from ontolike.kernels.compiling import Kernel


@Kernel
def spread(
    starts: Array,
    neighbours: Array,
    kinds: Array,
    weights: Array,
    seeds: Array,
    start: float,
    wanted: Array,
    remaining: int,
    out_queues: Array,
    out_offers: Array,
    out_before: Array,
    out: Array,
) -> None:
    """Dijkstra's search, until the `remaining` nodes that are `wanted` have their scores in `out`, which was zero.

    Edges are of two kinds, and the offers made along one kind only fall. So a plain queue for each kind, a row of
    `out_queues`, does the work of a heap, and holds a node at most once. `out_before` gets each node's predecessor.
    """
    for i in range(len(seeds)):
        out_queues[0, i], out_offers[0, i], out[seeds[i]], out_before[seeds[i]] = seeds[i], start, start, -1
    head, tail, other_head, other_tail = 0, len(seeds), 0, 0
    while remaining and (head < tail or other_head < other_tail):
        if other_head == other_tail or (head < tail and out_offers[0, head] >= out_offers[1, other_head]):
            node, score = out_queues[0, head], out_offers[0, head]
            head += 1
        else:
            node, score = out_queues[1, other_head], out_offers[1, other_head]
            other_head += 1
        if score < out[node]:
            continue
        remaining -= wanted[node]
        for edge in range(starts[node], starts[node + 1]):
            neighbour, kind = neighbours[edge], kinds[edge]
            offer = score * weights[kind]
            if offer > out[neighbour]:
                out[neighbour], out_before[neighbour] = offer, node
                place = other_tail if kind else tail
                out_queues[kind, place], out_offers[kind, place] = neighbour, offer
                other_tail += kind
                tail += 1 - kind
