"""Measures over all common ancestors."""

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


@define("ic_sum / (ic_sum_a + ic_sum_b - ic_sum)", "Pesquita and others 2008", whole_sets=True)
def simgic(ic_sum: Array, ic_sum_a: Array, ic_sum_b: Array) -> Array:
    """Jaccard weighted by IC. It compares the ancestors of whole sets, and so needs no combiner."""
    return ic_sum / (ic_sum_a + ic_sum_b - ic_sum)
