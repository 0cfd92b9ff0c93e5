"""Measures of what concepts are made of: their properties and values, their own and inherited."""

import math
from functools import partial

import numpy as np

from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array
from ontolike.kernels.overlap import SUM_OF_LESSER, SUM_OF_PRODUCTS
from ontolike.measures.best_path import BestPath
from ontolike.measures.parts import Parts, edit_script, shared_and_differing
from ontolike.measures.record import scored_by
from ontolike.measures.scorer import Scorer, Setting
from ontolike.measures.slot_matching import SlotMatching

_BERNSTEIN = "Bernstein, Kaufmann, Bürki and Klein 2005"
_ENGLISH = "English and Nirenburg"


@scored_by("shared / sqrt(size_a size_b)", _BERNSTEIN)
def vector(setting: Setting) -> Scorer:
    """The cosine of the counts of parts. A part is a property with one of its values."""

    def cosine(shared: Array, size_a: Array, size_b: Array) -> Array:
        return shared / (size_a * size_b) ** 0.5

    return Parts(setting.ontology, cosine, SUM_OF_PRODUCTS, 2, shared_and_differing)


@scored_by("1 - cost / worst cost", _BERNSTEIN, symmetric=False)
def edit(setting: Setting, *, insert: float = 1.0, delete: float = 1.0, replace: float = 1.0) -> Scorer:
    """How few parts have to be inserted, deleted or replaced to turn the first into the second.

    It is symmetric as long as `insert` equals `delete`.
    """
    _require(0, math.inf, insert=insert, delete=delete, replace=replace)
    if not 0 < replace <= insert + delete:
        raise OptionError(f"replace must be above 0 and at most insert + delete, {insert + delete:g}, not {replace:g}.")

    def cost(surplus: Array, lacking: Array) -> Array:
        return delete * surplus + insert * lacking - (insert + delete - replace) * np.minimum(surplus, lacking)

    def closeness(shared: Array, size_a: Array, size_b: Array) -> Array:
        return 1 - cost(size_a - shared, size_b - shared) / cost(size_a, size_b)

    script = partial(edit_script, insert=insert, delete=delete, replace=replace)
    return Parts(setting.ontology, closeness, SUM_OF_LESSER, 1, script)


@scored_by("(P + V) / 2", _ENGLISH, symmetric=False)
def frame(setting: Setting, *, tolerance: float = 0.1) -> Scorer:
    """P is the share of properties that both have, and V the mean score of those whose values match at all.

    Numbers match within `tolerance` times the second. As published, a mismatch lowers nothing.
    """
    _require(0, math.inf, tolerance=tolerance)
    return SlotMatching(setting.ontology, tolerance=tolerance)


@scored_by("(a_covered + b_covered) / 2", "Ours, after both papers")
def soft_frame(setting: Setting) -> Scorer:
    """How much of each frame the other accounts for.

    Rare parts weigh more, mismatches count, and related properties and values earn partial credit.
    """
    return SlotMatching(setting.ontology, ic=setting.ic)


@scored_by("the greatest product of edge weights", _ENGLISH)
def ontosearch(setting: Setting, *, subsumption: float = 0.9, other: float = 0.7) -> Scorer:
    """The best path through all relations, in either direction. An is_a edge weighs `subsumption`, any `other` less."""
    _require(0, 1, subsumption=subsumption, other=other)
    if other > subsumption:
        raise OptionError(f"other must be at most subsumption, {subsumption:g}, not {other:g}.")
    return BestPath(setting.ontology, subsumption, other)


def _require(low: float, high: float, **options: float) -> None:
    for name, value in options.items():
        if not (isinstance(value, int | float) and math.isfinite(value) and low <= value <= high):
            span = f"from {low:g} to {high:g}" if math.isfinite(high) else f"of at least {low:g}"
            raise OptionError(f"{name} must be a number {span}, not {value!r}.")
