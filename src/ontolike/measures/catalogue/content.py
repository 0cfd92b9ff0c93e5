"""Measures of the information content of the most informative common ancestor."""

import math

from ontolike.kernels.arrays import Array
from ontolike.measures.record import define


@define("ic", "Resnik 1995", aliases=("res",), high=math.inf, single_precision=True)
def resnik(ic: Array) -> Array:
    """The information that the two share. A concept with itself scores its own IC."""
    return ic


# go3 takes the deepest common ancestor instead, and hpo3 gives unannotated concepts IC 0, so that Lin can reach 2.
@define("2 ic / (ic_a + ic_b)", "Lin 1998", single_precision=True)
def lin(ic: Array, ic_a: Array, ic_b: Array) -> Array:
    """The shared information as a part of all the information in the two."""
    return ic / (ic_a / 2 + ic_b / 2)


@define("1 / (1 + ic_a + ic_b - 2 ic)", "Jiang and Conrath 1997", aliases=("jcn", "jc"))
def jiang_conrath(ic: Array, ic_a: Array, ic_b: Array) -> Array:
    """Closeness by the information that the two do not share."""
    return 1 / (1 + ic_a + ic_b - 2 * ic)


@define("sqrt(ic ancestors / (ancestors_a + ancestors_b - ancestors))", "Smedley and others 2013", high=math.inf)
def phenodigm(ic: Array, ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
    """The geometric mean of Resnik and Jaccard."""
    return (ic * ancestors / (ancestors_a + ancestors_b - ancestors)) ** 0.5
