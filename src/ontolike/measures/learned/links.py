"""What the catalogue's measures overlook: that two concepts are opposites, or are linked by some other relation."""

from __future__ import annotations

import numpy as np

from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.overlap import SUM_OF_PRODUCTS, Postings, fold_pairs
from ontolike.measures.kept import kept
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.ontology import Ontology

_OPPOSITE = ("antonym", "opposite", "opposite_of", "is_opposite_of")


class Reach(Scorer):
    """1 where what the first concept reaches includes something that is near the second."""

    def __init__(self, near: Ragged, reached: Ragged) -> None:
        self.near, self.reached = (rows.with_values(np.ones(len(rows.items), np.float32)) for rows in (near, reached))

    def against(self, columns: Units) -> Tiler:
        postings = Postings(SUM_OF_PRODUCTS, self.near.take(columns), len(self.near), np.float32)

        def tile(rows: Units, out: Array) -> None:
            out[:] = postings.tile(self.reached.take(rows)) > 0

        return tile

    def pairs(self, left: Units, right: Units) -> Array:
        return np.sign(fold_pairs(SUM_OF_PRODUCTS, self.reached, left, self.near, right))


def linked(ontology: Ontology) -> Scorer:
    """One is a value in the other's own frame."""
    others = set(range(len(ontology.facts.properties))) - set(_properties(ontology, *_OPPOSITE))
    links = kept(ontology, "linked", lambda: _links(ontology, sorted(others)))
    return Reach(Ragged.singletons(np.arange(len(ontology))), links)


def opposite(ontology: Ontology) -> Scorer:
    """They are opposites, or their parents or the adjectives that they resemble are."""
    return _opposite(ontology, "similar", parents=True)


def opposite_roots(ontology: Ontology) -> Scorer:
    """They are opposites, or are derived from opposites."""
    return _opposite(ontology, "derivation", "attribute", "pertainym", parents=False)


def _opposite(ontology: Ontology, *through: str, parents: bool) -> Scorer:
    def compute() -> tuple[Ragged, Ragged]:
        own = Ragged.singletons(np.arange(len(ontology)))
        steps = [own, _links(ontology, _properties(ontology, *through)), *[ontology.is_a_hierarchy.parents] * parents]
        owners, items = (
            np.concatenate([each.owners() for each in steps]),
            np.concatenate([each.items for each in steps]),
        )
        opposites = _links(ontology, _properties(ontology, *_OPPOSITE))
        useful = opposites.sizes[items] > 0
        near = Ragged.from_pairs(len(ontology), owners[useful], items[useful])
        return near, near.through(opposites)

    return Reach(*kept(ontology, f"opposite {through} {parents}", compute))


def _properties(ontology: Ontology, *names: str) -> list[int]:
    return [found for name in names for found in ontology.facts.find_property(name) or []]


def _links(ontology: Ontology, properties: list[int]) -> Ragged:
    """In both directions."""
    edges = ontology.facts.edges(properties)
    return Ragged.from_pairs(len(ontology), np.append(edges.child, edges.parent), np.append(edges.parent, edges.child))
