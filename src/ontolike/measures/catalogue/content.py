"""Measures of the information content of the most informative common ancestor."""

import math

import numpy as np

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


@define("ic_a + ic_b - 2 ic", "Jiang and Conrath 1997", high=math.inf, distance=True)
def jiang_conrath_distance(ic: Array, ic_a: Array, ic_b: Array) -> Array:
    """The information that the two do not share."""
    return ic_a + ic_b - 2 * ic


@define("1 - ln(1 + ic_a + ic_b - 2 ic) / ln(1 + 2 max_ic_a)", "Garla, as given in simona")
def garla(ic: Array, ic_a: Array, ic_b: Array, max_ic_a: Array) -> Array:
    """Jiang and Conrath's distance on a logarithmic scale."""
    return 1 - np.log((1 + ic_a) + ic_b - 2 * ic) / np.log(1 + 1e-12 + 2 * max_ic_a)


@define("ic / max_ic_a", "Resnik 1999; Pesquita and others 2008", aliases=("resnik_normalized",), single_precision=True)
def resnik_normalised(ic: Array, max_ic_a: Array) -> Array:
    """Resnik as a part of the greatest IC."""
    return ic / max_ic_a


@define("ic / max(ic_a, ic_b)", "Mazandu and Mulder 2013", single_precision=True)
def nunivers(ic: Array, ic_a: Array, ic_b: Array) -> Array:
    """The shared information as a part of that in the more specific of the two."""
    return ic / np.maximum(ic_a, ic_b)


@define("lin (1 - exp(-ic))", "Schlicker and others 2006", aliases=("rel", "schlicker"), single_precision=True)
def relevance(ic: Array, ic_a: Array, ic_b: Array, nats_a: Array) -> Array:
    """Lin, discounted by the probability of the common ancestor."""
    return lin(ic, ic_a, ic_b) * (1 - np.exp(ic * -nats_a))


@define("lin ic / (1 + ic)", "Li, Wang, Feltus, Zhou and Luo 2010", aliases=("simic",), single_precision=True)
def information_coefficient(ic: Array, ic_a: Array, ic_b: Array) -> Array:
    """Lin, discounted for a general ancestor more evenly than by relevance."""
    return lin(ic, ic_a, ic_b) * ic / (1 + ic)


@define("ic / (ic_a + ic_b - ic)", "Pirró and Euzenat 2010", single_precision=True)
def faith(ic: Array, ic_a: Array, ic_b: Array) -> Array:
    """Jaccard's ratio, with information in place of features."""
    return ic / (ic_a + ic_b - ic)


@define("(2 + (3 ic - ic_a - ic_b) / max_ic_a) / 3", "Pirró and Seco 2008", single_precision=True)
def pirro_seco(ic: Array, ic_a: Array, ic_b: Array, max_ic_a: Array) -> Array:
    """Shared less unshared information. The paper's range of -2 to 1 is mapped to 0 to 1, which keeps the order."""
    return (ic - ic_b / 3 + (2 * max_ic_a - ic_a) / 3) / max_ic_a


@define(
    "jiang_conrath ic / (ic + (leaf_ic_a - ic_a + leaf_ic_b - ic_b) / 2)",
    "Wu, Pang, Lin and Pei 2013",
)
def hrss(ic: Array, ic_a: Array, ic_b: Array, leaf_ic_a: Array, leaf_ic_b: Array) -> Array:
    """Hybrid relative specificity: rss with information in place of edges."""
    return ic / (((1 + ic_a) + ic_b - 2 * ic) * (ic + (leaf_ic_a - ic_a) / 2 + (leaf_ic_b - ic_b) / 2))


@define("2 (ic_sum / informative) / (ic_a + ic_b)", "Mazandu and Mulder 2013", single_precision=True)
def xgrasm(ic_sum: Array, informative: Array, ic_a: Array, ic_b: Array) -> Array:
    """Lin with the mean IC of all informative common ancestors in place of the greatest."""
    return lin(ic_sum / informative, ic_a, ic_b)
