"""Measures of the ancestors of whole sets, which need no combiner."""

import math

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures.catalogue.ancestry import ancestor_cosine, ancestor_overlap, dice, jaccard
from ontolike.measures.record import define

_SURVEY = "As surveyed by Mazandu and others 2017"


@define("ic_sum / (ic_sum_a + ic_sum_b - ic_sum)", "Pesquita and others 2008", whole_sets=True)
def simgic(ic_sum: Array, ic_sum_a: Array, ic_sum_b: Array) -> Array:
    """Jaccard of the sets' ancestors, weighted by IC."""
    return jaccard(ic_sum, ic_sum_a, ic_sum_b)


@define("2 ic_sum / (ic_sum_a + ic_sum_b)", _SURVEY, whole_sets=True)
def simdic(ic_sum: Array, ic_sum_a: Array, ic_sum_b: Array) -> Array:
    """Dice of the sets' ancestors, weighted by IC."""
    return dice(ic_sum, ic_sum_a, ic_sum_b)


@define("ic_sum / max(ic_sum_a, ic_sum_b)", _SURVEY, whole_sets=True)
def simuic(ic_sum: Array, ic_sum_a: Array, ic_sum_b: Array) -> Array:
    """The shared information as a part of that in the richer set."""
    return ic_sum / np.maximum(ic_sum_a, ic_sum_b)


@define("ic_squares / sqrt(ic_squares_a ic_squares_b)", _SURVEY, whole_sets=True)
def simcou(ic_squares: Array, ic_squares_a: Array, ic_squares_b: Array) -> Array:
    """The cosine of the vectors that hold the IC of each set's ancestors."""
    return ancestor_cosine(ic_squares, ic_squares_a, ic_squares_b)


@define("ic_squares / (ic_squares_a + ic_squares_b - ic_squares)", _SURVEY, whole_sets=True)
def simcot(ic_squares: Array, ic_squares_a: Array, ic_squares_b: Array) -> Array:
    """Tanimoto's coefficient of those vectors."""
    return jaccard(ic_squares, ic_squares_a, ic_squares_b)


@define(
    "ancestors / (ancestors_a + ancestors_b - ancestors)",
    "Gentleman, in GOstats",
    whole_sets=True,
    single_precision=True,
)
def simui(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """Jaccard of the sets' ancestors."""
    return jaccard(ancestors, ancestors_a, ancestors_b)


@define("2 ancestors / (ancestors_a + ancestors_b)", _SURVEY, whole_sets=True, single_precision=True)
def simdb(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """Dice of the sets' ancestors."""
    return dice(ancestors, ancestors_a, ancestors_b)


@define("ancestors / max(ancestors_a, ancestors_b)", _SURVEY, whole_sets=True, single_precision=True)
def simub(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """The common ancestors as a part of those of the richer set."""
    return ancestors / np.maximum(ancestors_a, ancestors_b)


@define("ancestors / min(ancestors_a, ancestors_b)", _SURVEY, whole_sets=True, single_precision=True)
def simnto(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """Normalised term overlap: the common ancestors as a part of those of the poorer set."""
    return ancestor_overlap(ancestors, ancestors_a, ancestors_b)


@define("depth - 1", "Gentleman, in GOstats", high=math.inf, whole_sets=True, single_precision=True)
def simlp(depth: Array) -> Array:
    """The longest path from a root that the two sets share, in edges."""
    return depth - 1
