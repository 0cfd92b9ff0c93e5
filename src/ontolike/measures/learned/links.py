"""What the catalogue's measures overlook: that two concepts are opposites, or are linked by some other relation."""

from __future__ import annotations

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, firsts
from ontolike.kernels.overlap import SUM_OF_PRODUCTS, Postings, fold_pairs
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.ontology import Ontology
from ontolike.readers.kept import kept

_OPPOSITE = ("antonym", "opposite", "opposite_of", "is_opposite_of")
_HUB = 40  # links, beyond which a concept is a dead end for a walk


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


class Neighbourhood(Scorer):
    """How much the places overlap that a walk of up to two steps reaches from each, along links of any kind."""

    def __init__(self, ontology: Ontology) -> None:
        def compute() -> Ragged:
            hierarchy = ontology.is_a_hierarchy
            return _united(len(ontology), [hierarchy.parents, hierarchy.children, linked(ontology).reached])

        self.steps = kept(ontology, "steps", compute)

    def against(self, columns: Units) -> Tiler:
        postings = Postings(SUM_OF_PRODUCTS, self._walks(columns), len(self.steps), np.float64)

        def tile(rows: Units, out: Array) -> None:
            out[:] = postings.tile(self._walks(rows))

        return tile

    def pairs(self, left: Units, right: Units) -> Array:
        concepts, at = np.unique(np.append(left, right), return_inverse=True)
        walks, at = self._walks(concepts), at.astype(np.int32)
        return fold_pairs(SUM_OF_PRODUCTS, walks, at[: len(left)], walks, at[len(left) :])

    def _walks(self, concepts: Array) -> Ragged:
        """For each concept, the square roots of the chances of being at each place."""
        owners, places, chances = [np.arange(len(concepts))], [concepts], [np.ones(len(concepts))]
        for most in (np.inf, _HUB):
            going = np.flatnonzero(self.steps.sizes[places[-1]] <= most)
            reached = self.steps.take(places[-1][going])
            source = going[reached.owners()]
            owners.append(owners[-1][source])
            chances.append(chances[-1][source] / self.steps.sizes[places[-1][source]])
            places.append(reached.items)
        keys = np.concatenate(owners) << 32 | np.concatenate(places)
        order = np.argsort(keys, kind="stable")
        begins = np.flatnonzero(firsts(keys[order]))
        keys, total = keys[order[begins]], np.add.reduceat(np.concatenate(chances)[order], begins)
        values = np.sqrt(total / np.bincount(keys >> 32, total)[keys >> 32])
        return Ragged.from_keys(len(concepts), keys, values)


def linked(ontology: Ontology) -> Reach:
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
        around, opposites = _united(len(ontology), steps), _links(ontology, _properties(ontology, *_OPPOSITE))
        useful = opposites.sizes[around.items] > 0
        near = Ragged.from_pairs(len(ontology), around.owners()[useful], around.items[useful])
        return near, near.through(opposites)

    return Reach(*kept(ontology, f"opposite {through} {parents}", compute))


def _united(count: int, links: list[Ragged]) -> Ragged:
    owners, items = np.concatenate([each.owners() for each in links]), np.concatenate([each.items for each in links])
    return Ragged.from_pairs(count, owners, items)


def _properties(ontology: Ontology, *names: str) -> list[int]:
    return [found for name in names for found in ontology.facts.find_property(name) or []]


def _links(ontology: Ontology, properties: list[int]) -> Ragged:
    """In both directions."""
    edges = ontology.facts.edges(properties)
    return Ragged.from_pairs(len(ontology), np.append(edges.child, edges.parent), np.append(edges.parent, edges.child))
