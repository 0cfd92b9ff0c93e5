"""Information content (IC): how specific each concept is, from annotations, a file or the hierarchy alone."""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontolike.errors import OptionError, not_one_of
from ontolike.kernels.arrays import Array
from ontolike.model.annotations import Annotations
from ontolike.model.ontology import Ontology

_notes = logging.getLogger("ontolike")


class Intrinsic(NamedTuple):
    """An intrinsic model. Its function's docstring is its formula."""

    compute: Callable[[Ontology], Array]
    citation: str
    in_nats: bool  # rather than scaled from 0 to 1, where the base of the logarithm cancels


MODELS: dict[str, Intrinsic] = {}


def model(citation: str, *, in_nats: bool = True) -> Callable[[Callable[[Ontology], Array]], None]:
    return lambda compute: MODELS.update({compute.__name__: Intrinsic(compute, citation, in_nats)})


def total(ontology: Ontology, counted: Array | None = None) -> Array:
    """For each concept, how many of the counted concepts (by default all) its division has."""
    return np.bincount(ontology.division, counted)[ontology.division]


def surprise(counts: Array, totals: Array) -> Array:
    return np.log(np.maximum(totals, 1) / np.maximum(counts, 1))


@model("Seco, Veale and Hayes 2004", in_nats=False)
def seco(ontology: Ontology) -> Array:
    """1 - ln(concepts at or below) / ln(all concepts)"""
    return 1 - np.log(ontology.hierarchy.count_below()) / np.log(np.maximum(total(ontology), 2))


@model("Resnik 1995, with each concept counted once")
def descendants(ontology: Ontology) -> Array:
    """-ln(concepts at or below / all concepts)"""
    return surprise(ontology.hierarchy.count_below(), total(ontology))


@model("Sánchez, Batet and Isern 2011")
def sanchez(ontology: Ontology) -> Array:
    """-ln((leaves at or below / ancestors with itself + 1) / (all leaves + 1))"""
    hierarchy = ontology.hierarchy
    share = hierarchy.count_below(hierarchy.is_leaf) / hierarchy.ancestors.sizes
    return surprise(share + 1, total(ontology, hierarchy.is_leaf) + 1)


@model("Bernstein, Kaufmann, Bürki and Klein 2005")
def instances(ontology: Ontology) -> Array:
    """-ln(instances at or below / all instances)"""
    if not ontology.is_instance.any():
        raise OptionError("This ontology has no instances to count. Choose another IC, such as seco.")
    return surprise(ontology.hierarchy.count_below(ontology.is_instance), total(ontology, ontology.is_instance))


@model("Zhou, Wang and Gu 2008", in_nats=False)
def zhou(ontology: Ontology) -> Array:
    """(seco + ln(depth) / ln(greatest depth)) / 2"""
    return (MODELS["seco"].compute(ontology) + _relative_depth(ontology)) / 2


@model("Meng, Gu and Zhou 2012", in_nats=False)
def meng(ontology: Ontology) -> Array:
    """ln(depth) / ln(greatest depth) * (1 - ln(1 + sum of 1 / depth over descendants) / ln(all concepts))"""
    ancestors, own = ontology.hierarchy.ancestors, 1 / ontology.hierarchy.depth
    below = np.bincount(ancestors.items, np.repeat(own, ancestors.sizes), len(ontology)) - own
    return _relative_depth(ontology) * (1 - np.log1p(below) / np.log(np.maximum(total(ontology), 2)))


@model("Seddiqui and Aono 2010", in_nats=False)
def seddiqui(ontology: Ontology) -> Array:
    """(1 - s) seco + s ln(1 + its links) / ln(1 + all links), with s = ln(1 + all links) / ln(all links * all
    concepts); raised to that of any ancestor"""
    hierarchy = ontology.hierarchy
    links = np.maximum(total(ontology, hierarchy.parents.sizes), 1)
    share = np.minimum(np.log1p(links) / np.log(np.maximum(links * total(ontology), 2)), 1)
    linked = np.log1p(hierarchy.parents.sizes + hierarchy.children.sizes) / np.log1p(links)
    return _never_falling(ontology, (1 - share) * MODELS["seco"].compute(ontology) + share * linked)


@model("Mazandu and Mulder 2012")
def universal(ontology: Ontology) -> Array:
    """-ln(p), where a root has p = 1, and any other the product over its parents of their p / their children"""
    hierarchy, values = ontology.hierarchy, np.zeros(len(ontology))
    branching = np.log(np.maximum(hierarchy.children.sizes, 1))
    for level in _levels(ontology)[1:]:
        above = hierarchy.parents.take(level)
        values[level] = above.reduce(np.add, values[above.items] + branching[above.items], 0)
    return values


@model("Zhang and others 2006")
def zhang(ontology: Ontology) -> Array:
    """-ln(paths down to leaves / all paths from roots to leaves)"""
    logged = _from_leaves(ontology, np.logaddexp, 0)
    roots, every = ontology.hierarchy.roots, np.full(len(ontology.divisions), -np.inf)
    np.logaddexp.at(every, ontology.division[roots], logged[roots])
    return np.maximum(every[ontology.division] - logged, 0)


@model("As in simona")
def height(ontology: Ontology) -> Array:
    """-ln((height + 1) / (depth + height)), where height is the most edges down to a leaf"""
    below = heights(ontology)
    return surprise(below + 1, ontology.hierarchy.depth + below)


@model("As in simona", in_nats=False)
def depth(ontology: Ontology) -> Array:
    """(depth - 1) / (greatest depth - 1)"""
    edges = ontology.hierarchy.depth - 1
    return edges / np.maximum(greatest_in_division(ontology, edges), 1)


def heights(ontology: Ontology) -> Array:
    """For each concept, the most edges down to a leaf."""
    return ontology.derived("heights", lambda: _from_leaves(ontology, np.maximum, 1))


def greatest_in_division(ontology: Ontology, values: Array) -> Array:
    greatest = np.zeros(len(ontology.divisions), values.dtype)
    np.maximum.at(greatest, ontology.division, values)
    return greatest[ontology.division]


def _relative_depth(ontology: Ontology) -> Array:
    nodes = ontology.hierarchy.depth
    return np.log(nodes) / np.log(np.maximum(greatest_in_division(ontology, nodes), 2))


def _levels(ontology: Ontology) -> list[Array]:
    nodes = ontology.hierarchy.depth
    return np.split(np.argsort(nodes, kind="stable"), np.cumsum(np.bincount(nodes))[1:-1])


def _from_leaves(ontology: Ontology, gather: np.ufunc, step: float) -> Array:
    """0 for a leaf; for any other concept, its children's values gathered, and a step more."""
    values = np.zeros(len(ontology))
    for level in reversed(_levels(ontology)):
        below = ontology.hierarchy.children.take(level)
        values[level] = below.reduce(gather, values[below.items] + step, 0)
    return values


def _never_falling(ontology: Ontology, values: Array) -> Array:
    ancestors = ontology.hierarchy.ancestors
    return ancestors.reduce(np.maximum, values[ancestors.items], 0)


@dataclass(frozen=True)
class Information:
    values: Array  # never falling from a concept to its descendants
    lacking: Array | None  # for each concept an ancestor, or itself, that an IC table omits; otherwise -1
    unit: float  # in nats


def is_table(source: object) -> bool:
    """Whether a mapping gives numbers, rather than annotations."""
    plain = isinstance(source, Mapping) and not isinstance(source, Annotations)
    return plain and isinstance(next(iter(source.values()), None), int | float | np.number)  # type: ignore[attr-defined]


def describe(source: Any) -> str:
    if isinstance(source, Annotations):
        origin = source.rows.origin
        return " ".join(filter(None, ["annotations", ", ".join(origin.files), origin.release]))
    return Path(source).name if isinstance(source, str | os.PathLike) else "a table"


def check(source: object, log_base: object) -> None:
    """Refuse a mistake at once, even for a measure that will never ask for IC."""
    if isinstance(source, str) and source not in MODELS and not Path(source).expanduser().exists():
        raise not_one_of("IC model or file", source, MODELS)
    if not (isinstance(log_base, int | float) and 1 < log_base < math.inf):
        raise OptionError(f"log_base must be a number above 1, not {log_base!r}.")


def information(ontology: Ontology, source: Any, log_base: float) -> Information:
    nat = math.log(log_base)
    if isinstance(source, Annotations):
        return Information(surprise(source.rows.counts, source.rows.totals[ontology.division]) / nat, None, nat)
    if isinstance(source, str) and source in MODELS:
        chosen = MODELS[source]
        values = ontology.derived(chosen, lambda: chosen.compute(ontology))
        return Information(values / nat, None, nat) if chosen.in_nats else Information(values, None, 1.0)
    return _from_figures(ontology, source, nat)


def _from_figures(ontology: Ontology, source: Any, nat: float) -> Information:
    from ontolike.readers.counts import read_figures

    if is_table(source):
        import polars as pl

        source = pl.DataFrame({"id": list(source), "ic": [str(value) for value in source.values()]})
    figures = read_figures(source, ontology)
    given = figures.values
    if figures.totals is not None:
        given = surprise(given, figures.totals[ontology.division]) / nat
    ancestors, absent = ontology.hierarchy.ancestors, np.isnan(given)
    values = _never_falling(ontology, np.where(absent, 0, given))
    if raised := int((values > given + 1e-9).sum()):
        _notes.warning("Concepts whose IC was below an ancestor's, and was raised to it: %d.", raised)
    if not absent.any():
        return Information(values, None, nat)
    lacking = ancestors.reduce(np.maximum, np.where(absent[ancestors.items], ancestors.items, -1), -1)
    return Information(values, lacking, nat)
