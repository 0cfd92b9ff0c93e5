"""Measures over all common ancestors."""

import math

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures.record import define


@define("ancestors / (ancestors_a + ancestors_b - ancestors)", "Jaccard 1912", single_precision=True)
def jaccard(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """The part of their ancestors that the two have in common."""
    return ancestors / (ancestors_a + ancestors_b - ancestors)


@define("s_values / (s_values_a + s_values_b)", "Wang, Du, Payattakool, Yu and Chen 2007")
def wang(s_values: Array, s_values_a: Array, s_values_b: Array) -> Array:
    """Common ancestors, each counting less the further it is. It follows its own relations, not the hierarchy's."""
    return s_values / (s_values_a + s_values_b)


@define("2 ancestors / (ancestors_a + ancestors_b)", "Dice 1945", single_precision=True)
def dice(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """The common ancestors as a part of the mean number of ancestors."""
    return ancestors / (ancestors_a / 2 + ancestors_b / 2)


@define(
    "ancestors / (ancestors + alpha (ancestors_a - ancestors) + beta (ancestors_b - ancestors))",
    "Tversky 1977",
    symmetric=False,
    single_precision=True,
)
def tversky(
    ancestors: Array, ancestors_a: Array, ancestors_b: Array, *, alpha: float = 0.75, beta: float = 0.25
) -> Array:
    """The ratio model. By default, what only the first has counts more against them than what only the second has."""
    return ancestors / (ancestors + alpha * (ancestors_a - ancestors) + beta * (ancestors_b - ancestors))


@define("ancestors / sqrt(ancestors_a ancestors_b)", "SimCOU in simona, with equal weights", single_precision=True)
def ancestor_cosine(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """The cosine of the two sets of ancestors."""
    return ancestors / (ancestors_a**0.5 * ancestors_b**0.5)


@define("ancestors / min(ancestors_a, ancestors_b)", "SimNTO in simona", single_precision=True)
def ancestor_overlap(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """The overlap coefficient, which is 1 wherever one is an ancestor of the other."""
    return ancestors / np.minimum(ancestors_a, ancestors_b)


@define(
    "log2(2 - jaccard)", "Sánchez, Batet, Isern and Valls 2012", high=math.inf, distance=True, single_precision=True
)
def sanchez_distance(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """The ancestors that only one has, on a logarithmic scale. It is below 1 wherever there is a common ancestor."""
    return np.log2(2 - jaccard(ancestors, ancestors_a, ancestors_b))


@define(
    "ic_sum / (ic_sum_a + ic_sum_b - ic_sum)",
    "Deng and others 2015, in HPOSim",
    aliases=("graphic",),
    single_precision=True,
)
def graph_ic(ic_sum: Array, ic_sum_a: Array, ic_sum_b: Array) -> Array:
    """Jaccard weighted by IC. Unlike simgic, it compares sets through a combiner."""
    return jaccard(ic_sum, ic_sum_a, ic_sum_b)


@define("2 knowledge / (knowledge_a + knowledge_b)", "Song, Li, Srimani, Yu and Wang 2014", single_precision=True)
def aic(knowledge: Array, knowledge_a: Array, knowledge_b: Array) -> Array:
    """Aggregate information content: Dice, where general ancestors weigh up to twice as much as specific ones."""
    return dice(knowledge, knowledge_a, knowledge_b)
