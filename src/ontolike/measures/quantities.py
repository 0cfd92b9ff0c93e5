"""The quantities of the hierarchy that a formula can ask for by name.

Each is a function of the setting and of keyword options; its docstring is its entry in the manual.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ontolike.errors import OptionError, not_one_of
from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.overlap import GREATEST_SUM, LEAST_SUM, SUM_OF_LESSER, SUM_OF_SUMS, Fold
from ontolike.measures.information import greatest_in_division, heights
from ontolike.measures.overlaps import Amount, Overlap
from ontolike.measures.scorer import Setting
from ontolike.model.facts import relation_key
from ontolike.model.hierarchy import Hierarchy
from ontolike.model.ontology import Ontology

OVERLAPS: dict[str, Callable[..., Overlap]] = {}
AMOUNTS: dict[str, Callable[..., Amount]] = {}  # asked for with _a or _b
# Further amounts: each is the sum of a concept's values in the overlap of that name.
TOTALS = {
    "ancestors": "The number of its ancestors, itself included.",
    "ic_sum": "The sum of the IC of its ancestors, itself included.",
    "ic_squares": "The sum of the squared IC of its ancestors, itself included.",
    "knowledge": "The sum of 1 / (1 + exp(-1 / IC)) over its ancestors, itself included.",
    "s_values": "The sum of its S-values.",
}
WANG_WEIGHTS = {"is_a": 0.8, "part_of": 0.6}

Q = TypeVar("Q")


def quantity(registry: dict[str, Callable[..., Q]], name: str) -> Callable[[Callable[..., Q]], Callable[..., Q]]:
    return lambda function: registry.setdefault(name, function)


def over_ancestors(setting: Setting, fold: Fold, values: Array) -> Overlap:
    """`values` run beside the items of the hierarchy's ancestors."""
    ontology = setting.ontology
    return Overlap(fold, ontology.hierarchy.ancestors.with_values(values), len(ontology), ontology.names.show)


def steps(setting: Setting) -> Array:
    return setting.ontology.hierarchy.ancestors.values


def per_ancestor(setting: Setting, values: Array) -> Array:
    return values[setting.ontology.hierarchy.ancestors.items]


def at_nearest(setting: Setting, values: Array) -> Overlap:
    """The value, at least 0, of the common ancestor on a shortest path; of several, the greatest."""
    step = 2.0 ** np.ceil(np.log2(values.max() + 2))  # one edge outweighs any value, which is then the remainder
    overlap = over_ancestors(setting, LEAST_SUM, steps(setting) * step - per_ancestor(setting, values / 2))
    return replace(overlap, decode=lambda fold: -fold % step)


@quantity(OVERLAPS, "ic")
def _ic_of_ancestor(setting: Setting, *, ancestor: str = "informative") -> Overlap:
    """The IC of the most informative common ancestor; with `ancestor="nearest"`, of the one on a shortest path."""
    if ancestor not in ("informative", "nearest"):
        raise not_one_of("ancestor", ancestor, ["informative", "nearest"])
    if ancestor == "nearest":
        return at_nearest(setting, setting.ic)
    ontology = setting.ontology
    return Overlap(
        GREATEST_SUM, ontology.hierarchy.ancestors, len(ontology), ontology.names.show, weights=setting.ic / 2
    )


@quantity(OVERLAPS, "edges")
def _edges(setting: Setting) -> Overlap:
    """The fewest edges between the two through a common ancestor."""
    return over_ancestors(setting, LEAST_SUM, steps(setting))


@quantity(OVERLAPS, "edges_per_depth")
def _edges_per_depth(setting: Setting) -> Overlap:
    """The least, over common ancestors, of the edges through it divided by its depth."""
    return over_ancestors(setting, LEAST_SUM, steps(setting) / per_ancestor(setting, setting.ontology.hierarchy.depth))


@quantity(OVERLAPS, "depth")
def _depth_of_ancestor(setting: Setting) -> Overlap:
    """The depth of the deepest common ancestor."""
    return over_ancestors(setting, GREATEST_SUM, per_ancestor(setting, setting.ontology.hierarchy.depth / 2))


@quantity(OVERLAPS, "ancestors")
def _common_ancestors(setting: Setting) -> Overlap:
    """The number of common ancestors."""
    return over_ancestors(setting, SUM_OF_LESSER, np.ones_like(steps(setting)))


@quantity(OVERLAPS, "ic_sum")
def _common_ic(setting: Setting) -> Overlap:
    """The sum of the IC of the common ancestors."""
    return over_ancestors(setting, SUM_OF_LESSER, per_ancestor(setting, setting.ic))


@quantity(OVERLAPS, "ic_squares")
def _common_squares(setting: Setting) -> Overlap:
    """The sum of the squared IC of the common ancestors."""
    return over_ancestors(setting, SUM_OF_LESSER, per_ancestor(setting, setting.ic**2))


@quantity(OVERLAPS, "informative")
def _informative_ancestors(setting: Setting) -> Overlap:
    """The number of common ancestors whose IC is above 0."""
    return over_ancestors(setting, SUM_OF_LESSER, per_ancestor(setting, (setting.ic > 1e-12).astype(float)))


@quantity(OVERLAPS, "knowledge")
def _common_knowledge(setting: Setting) -> Overlap:
    """The sum of 1 / (1 + exp(-1 / IC)) over the common ancestors."""
    weights = 1 / (1 + np.exp(-1 / np.maximum(setting.ic, 1e-12)))
    return over_ancestors(setting, SUM_OF_LESSER, per_ancestor(setting, weights))


@quantity(OVERLAPS, "items")
def _common_items(setting: Setting) -> Overlap:
    """The number of items annotated at or below both. Without annotations, each concept is an item."""
    ontology, annotations = setting.ontology, setting.annotations
    closed = Ragged(ontology.hierarchy.ancestors.starts, ontology.hierarchy.ancestors.items)
    if annotations is not None:
        closed = annotations.rows.present.through(closed)
    table = closed.transposed(len(ontology))
    name = ontology.names.show if annotations is None else annotations.rows.ids.__getitem__
    return Overlap(SUM_OF_LESSER, table.with_values(np.ones(len(table.items), np.uint16)), len(closed), name)


@quantity(OVERLAPS, "s_values")
def _common_s_values(setting: Setting, *, weights: Mapping[str, float] | None = None) -> Overlap:
    """The sum of both concepts' S-values over common ancestors. An ancestor's S-value is the greatest product of edge
    weights on a way up to it; `weights` maps relations to weights, and adds to is_a 0.8 and part_of 0.6."""
    if not isinstance(weights, Mapping | None):
        raise OptionError("weights maps each relation to a number, as in {'is_a': 0.8, 'part_of': 0.6}.")
    ontology = setting.ontology
    chosen = WANG_WEIGHTS | {relation_key(relation): weight for relation, weight in (weights or {}).items()}
    for relation, weight in chosen.items():
        if not (isinstance(weight, int | float) and 0 <= weight <= 1):
            raise OptionError(f"The weight of {relation} must lie between 0 and 1, not {weight!r}.")
    table = ontology.derived(("s_values", *sorted(chosen.items())), lambda: _s_values(ontology, chosen))
    return Overlap(SUM_OF_SUMS, table, len(ontology), ontology.names.show)


def _s_values(ontology: Ontology, weights: Mapping[str, float]) -> Ragged:
    """The greatest product of weights is the least sum of their negative logarithms. A weight of 0 is no link."""
    relations = [(ontology.edges(relation), weight) for relation, weight in weights.items()]
    costs = [(edges, -np.log(np.float64(weight))) for edges, weight in relations if weight]
    if not costs:
        raise OptionError("At least one relation needs a weight above 0.")
    ancestors = Hierarchy.of(len(ontology), costs, ontology.names.show).ancestors
    return ancestors.with_values(np.exp(-ancestors.values))


@quantity(AMOUNTS, "ic")
def _ic(setting: Setting) -> Amount:
    """Its IC."""
    return Amount(setting.ic)


@quantity(AMOUNTS, "depth")
def _depth(setting: Setting) -> Amount:
    """Its longest depth, counted in nodes."""
    return Amount(setting.ontology.hierarchy.depth)


@quantity(AMOUNTS, "max_depth")
def _max_depth(setting: Setting) -> Amount:
    """The greatest depth in the ontology, or in its GO namespace or part of speech."""
    return Amount(greatest_in_division(setting.ontology, setting.ontology.hierarchy.depth))


@quantity(AMOUNTS, "height")
def _height(setting: Setting) -> Amount:
    """The most edges from it down to a leaf."""
    return Amount(heights(setting.ontology))


@quantity(AMOUNTS, "max_ic")
def _max_ic(setting: Setting) -> Amount:
    """The greatest IC in the ontology, or in its GO namespace or part of speech."""
    return Amount(greatest_in_division(setting.ontology, setting.ic))


@quantity(AMOUNTS, "leaf_ic")
def _leaf_ic(setting: Setting) -> Amount:
    """The greatest IC at or below it."""
    ancestors, greatest = setting.ontology.hierarchy.ancestors, np.zeros(len(setting.ontology))
    np.maximum.at(greatest, ancestors.items, np.repeat(setting.ic, ancestors.sizes))
    return Amount(greatest)


@quantity(AMOUNTS, "nats")
def _nats(setting: Setting) -> Amount:
    """The nats in one unit of IC, which is 1 unless `log_base` is given."""
    return Amount(np.full(len(setting.ontology), setting.information.unit))


@quantity(AMOUNTS, "items")
def _items(setting: Setting) -> Amount:
    """The number of items annotated at or below it."""
    annotations = setting.annotations
    return Amount(setting.ontology.hierarchy.count_below() if annotations is None else annotations.rows.counts)


@quantity(AMOUNTS, "all_items")
def _all_items(setting: Setting) -> Amount:
    """The number of items with any annotation."""
    annotations, count = setting.annotations, len(setting.ontology)
    return Amount(np.full(count, count if annotations is None else np.count_nonzero(annotations.rows.present.sizes)))
