"""Measures of edges and depth."""

import math

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures.record import define


@define("edges", "Rada, Mili, Bicknell and Blettner 1989", high=math.inf, distance=True, single_precision=True)
def distance(edges: Array) -> Array:
    """The fewest edges through a common ancestor, never through a descendant."""
    return edges


@define("1 / (1 + edges)", "Pedersen, Patwardhan and Michelizzi 2004", single_precision=True)
def path(edges: Array) -> Array:
    """Closeness by the shortest path."""
    return 1 / (1 + edges)


# NLTK picks one ancestor by its shortest depth, which makes its result asymmetric and below 1 for some concepts
# with themselves. The best over all common ancestors has neither fault.
@define("2 / (2 + edges_per_depth)", "Wu and Palmer 1994", aliases=("wup",), single_precision=True)
def wu_palmer(edges_per_depth: Array) -> Array:
    """The largest 2d / (2d + x + y), for a common ancestor at depth d that lies x and y edges above the two."""
    return 2 / (2 + edges_per_depth)


# NLTK counts the greatest depth in edges, which lets the score fall below 0.
@define("ln(2 max_depth_a / (edges + 1))", "Leacock and Chodorow 1998", aliases=("lch",), high=math.inf)
def leacock_chodorow(edges: Array, max_depth_a: Array) -> Array:
    """The shortest path in nodes, scaled by the depth of the hierarchy."""
    return np.log(2 * max_depth_a / (edges + 1))
