"""A concept's parts and its way up, alone or beside another's."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ontolike.model.facts import FACETS
from ontolike.model.ontology import Concept, Ontology

_MOST_MEETINGS = 3


@dataclass(frozen=True)
class Part:
    property: str
    value: str  # as people read it
    concept: str | None  # the value's id, if it is a concept
    facet: str | None  # unless it is the usual one
    count: float | None
    inherited_from: str | None  # a label
    shared: bool | None = None  # with the concept beside it


@dataclass(frozen=True)
class Meeting:
    ancestors: list[Concept]  # the lowest that both have, the deepest first
    links: list[tuple[Concept, Concept]]  # child and parent


def parts(concept: Concept, beside: Concept | None = None) -> list[Part]:
    """By property, the concept's own values first. An excluded value is shared only with the same exclusion."""
    ontology, facts = concept.ontology, concept.ontology.facts
    theirs = beside.frame.items() if beside else ()
    others = {(name, each.kind, each.value, each.unit, each.facet == "not") for name, held in theirs for each in held}
    return [
        Part(
            facts.property_label(facts.properties.index(name)),
            (each.label or str(each.value)) if each.kind == "concept" else str(each),
            str(each.value) if each.kind == "concept" else None,
            None if each.facet == FACETS[0] else each.facet,
            each.count,
            each.inherited_from and (ontology[each.inherited_from].label or each.inherited_from),
            (name, each.kind, each.value, each.unit, each.facet == "not") in others if beside else None,
        )
        for name, values in concept.frame.items()
        for each in values
    ]


def lineage(concept: Concept, top: Concept | None = None) -> list[Concept]:
    """A shortest way down to a concept from an ancestor, by default from a root. It includes both."""
    parents = concept.ontology.hierarchy.parents
    below, queue = {concept.number: -1}, [concept.number]
    for reached in queue:
        above = parents[reached].tolist()
        if reached == top.number if top else not above:
            break
        queue += [each for each in above if each not in below]
        below |= {each: reached for each in above if each not in below}
    way = []
    while reached >= 0:
        way.append(Concept(concept.ontology, reached))
        reached = below[reached]
    return way


def broadest(ontology: Ontology, k: int) -> list[Concept]:
    """Where the ways down begin: of the roots and their children, the k with the most descendants."""
    hierarchy = ontology.hierarchy
    top = np.flatnonzero(hierarchy.depth <= 2)
    sizes = np.bincount(hierarchy.ancestors.items, minlength=len(ontology))[top]
    return [Concept(ontology, each) for each in top[np.argsort(-sizes, kind="stable")[:k]].tolist()]


def meeting(a: Concept, b: Concept) -> Meeting:
    """The ways from two concepts up to their lowest common ancestors, or to their roots if they have none."""
    hierarchy = a.ontology.hierarchy
    common = np.intersect1d(hierarchy.ancestors[a.number], hierarchy.ancestors[b.number])
    lowest = np.setdiff1d(common, hierarchy.parents.take(common).items).tolist()
    lowest.sort(key=lambda each: -int(hierarchy.depth[each]))
    tops = [Concept(a.ontology, each) for each in lowest[:_MOST_MEETINGS]]
    ways = [lineage(end, top) for end in (a, b) for top in tops] or [lineage(a), lineage(b)]
    return Meeting(tops, list(dict.fromkeys((child, parent) for way in ways for parent, child in pairwise(way))))
