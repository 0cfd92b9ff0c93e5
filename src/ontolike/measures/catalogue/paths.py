"""Measures of edges and depth."""

import math

import numpy as np

from ontolike.errors import OptionError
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


@define("1 / (1 + edges_per_depth)", "Pekar and Staab 2002", single_precision=True)
def pekar_staab(edges_per_depth: Array) -> Array:
    """The largest d / (d + x + y), with d, x and y as for wu_palmer."""
    return 1 / (1 + edges_per_depth)


# The sources of those below count depth in edges, which is our depth less 1.
@define("exp(-alpha edges) tanh(beta (depth - 1))", "Li, Bandar and McLean 2003", single_precision=True)
def li(edges: Array, depth: Array, *, alpha: float = 0.2, beta: float = 0.6) -> Array:
    """Falls with the shortest path, and rises with the depth of the deepest common ancestor."""
    return np.exp(-alpha * edges) * np.tanh(beta * (depth - 1))


@define("1 / (1 + edges k^ic)", "Zhu and Iglesias 2017, in Sematch", single_precision=True)
def wpath(edges: Array, ic: Array, *, k: float = 0.8) -> Array:
    """The shortest path, which counts less the more information the two share."""
    if not 0 < k <= 1:
        raise OptionError(f"k must be above 0 and at most 1, not {k!r}.")
    return 1 / (1 + edges * np.exp(ic * math.log(k)))


@define("(depth - 1) / (depth_a + depth_b - depth - 1)", "Stojanovic and others 2001", single_precision=True)
def stojanovic(depth: Array, depth_a: Array, depth_b: Array) -> Array:
    """The part of their depths that the two have in common."""
    return (depth - 1) / ((depth_a - 1) + depth_b - depth)


@define("1 - 2^(1 - depth) + 2^-depth_a + 2^-depth_b", "Zhong, Zhu, Li and Yu 2002", single_precision=True)
def zhong(depth: Array, depth_a: Array, depth_b: Array) -> Array:
    """Each level of the hierarchy separates half as much as the one above it."""
    return (1 + np.exp2(-depth_a)) + np.exp2(-depth_b) - np.exp2(1 - depth)


@define("1 - edges / (2 (max_depth_a - 1))", "Resnik 1995, as scaled in simona", single_precision=True)
def resnik_edge(edges: Array, max_depth_a: Array) -> Array:
    """The shortest path as a part of the longest possible, taken from 1."""
    return 1 - edges / (2 * (max_depth_a - 1))


@define(
    "1 - ln(1 + edges (max_depth_a - depth)) / ln(1 + 2 (max_depth_a - 1)^2)",
    "Al-Mubaid and Nguyen 2006, as scaled in simona",
    single_precision=True,
)
def al_mubaid(edges: Array, depth: Array, max_depth_a: Array) -> Array:
    """The shortest path, which counts more the higher the common ancestor."""
    return 1 - np.log(1 + edges * (max_depth_a - depth)) / np.log(1 + 2 * (max_depth_a - 1) ** 2)


@define(
    "(max_depth_a - 1) / (max_depth_a - 1 + edges) (depth - 1) / (depth - 1 + min(height_a, height_b))",
    "Wu, Pang, Lin and Pei 2013",
    single_precision=True,
)
def rss(edges: Array, depth: Array, max_depth_a: Array, height_a: Array, height_b: Array) -> Array:
    """Relative specificity: near each other, under a deep ancestor, and near the leaves."""
    above, below = depth - 1, np.minimum(height_a + 1e-30, height_b + 1e-30)  # never 0 / 0
    return (max_depth_a - 1) * above / ((max_depth_a - 1 + edges) * (above + below))
