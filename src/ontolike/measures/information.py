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


class Model(NamedTuple):
    """An intrinsic model. Its function's docstring is its formula."""

    compute: Callable[[Ontology], Array]
    citation: str
    in_nats: bool  # rather than scaled from 0 to 1, where the base of the logarithm cancels


MODELS: dict[str, Model] = {}


def model(citation: str, *, in_nats: bool = True) -> Callable[[Callable[[Ontology], Array]], None]:
    return lambda compute: MODELS.update({compute.__name__: Model(compute, citation, in_nats)})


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


@dataclass(frozen=True)
class Information:
    values: Array  # never falling from a concept to its descendants
    lacking: Array | None  # for each concept an ancestor, or itself, that an IC table omits; otherwise -1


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
        return Information(surprise(source.rows.counts, source.rows.totals[ontology.division]) / nat, None)
    if isinstance(source, str) and source in MODELS:
        chosen = MODELS[source]
        values = ontology.derived(chosen, lambda: chosen.compute(ontology))
        return Information(values / nat if chosen.in_nats else values, None)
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
    values = ancestors.reduce(np.maximum, np.where(absent, 0, given)[ancestors.items], 0)
    if raised := int((values > given + 1e-9).sum()):
        _notes.warning("Concepts whose IC was below an ancestor's, and was raised to it: %d.", raised)
    if not absent.any():
        return Information(values, None)
    return Information(values, ancestors.reduce(np.maximum, np.where(absent[ancestors.items], ancestors.items, -1), -1))
