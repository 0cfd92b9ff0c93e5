"""The scorer behind `ontosearch`: the best path through all relations, followed either way."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, distinct, firsts
from ontolike.kernels.spreading import spread
from ontolike.measures.derived import parts_of
from ontolike.measures.overlaps import identities
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.facts import NOT
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame

_IS_A, _OTHER = range(2)


class BestPath(Scorer):
    takes = (Frame,)

    def __init__(self, ontology: Ontology, subsumption: float, other: float) -> None:
        self.ontology, self.weights = ontology, np.array([subsumption, other], float)
        self.graph: Ragged = ontology.derived("all relations", lambda: _graph(ontology))

    def against(self, columns: Units) -> Tiler:
        ends, factors = self._entries(columns)
        wanted = np.zeros(len(self.ontology), np.int8)
        wanted[ends.items] = 1
        column_keys = identities(columns)

        def tile(rows: Units, out: Array) -> None:
            seeds, starts = self._entries(rows)
            for row, result in enumerate(out):
                scores, _ = self._spread(seeds[row], starts[row], wanted)
                reached = scores[ends.items]
                result[:] = ends.reduce(np.maximum, reached, 0) * factors if columns.dtype == object else reached
            out[identities(rows)[:, None] == column_keys] = 1

        return tile

    def explain(self, a: Units, b: Units) -> dict[str, Any]:
        (seeds, starts), (ends, _) = self._entries(a), self._entries(b)
        wanted = np.zeros(len(self.ontology), np.int8)
        wanted[ends.items] = 1
        scores, before = self._spread(seeds.items, starts[0], wanted)
        if not scores[ends.items].any():
            return {"note": "No path joins them."}
        way = [int(ends.items[np.argmax(scores[ends.items])])]
        while before[way[-1]] >= 0:
            way.append(int(before[way[-1]]))
        way.reverse()
        steps = [*self._entering(a[0], way[0]), *(self._step(*pair) for pair in pairwise(way))]
        return {"path": list(map(self.ontology.names.show, way)), "steps": steps + self._entering(b[0], way[-1])}

    def _entries(self, units: Units) -> tuple[Ragged, Array]:
        """Where each unit enters the graph, and the weight of getting there: a query enters at its values."""
        if units.dtype != object:
            return Ragged.singletons(units), np.ones(len(units))
        is_query = np.array([isinstance(unit, Frame) for unit in units])
        rows = [
            sorted({part.concept for part in parts_of(self.ontology, unit)} - {-1}) if query else [unit]
            for unit, query in zip(units, is_query, strict=True)
        ]
        return Ragged.of(rows), np.where(is_query, self.weights[_OTHER], 1.0)

    def _spread(self, seeds: Array, start: float, wanted: Array) -> tuple[Array, Array]:
        graph, count = self.graph, len(self.ontology)
        before, scores = np.empty(count, np.int32), np.zeros(count)
        spread.run(
            len(graph.items) * 1.5e-7,
            *(graph.starts, graph.items, graph.values, self.weights, seeds, float(start)),
            *(
                wanted,
                int(np.count_nonzero(wanted)),
                np.empty((2, count), np.int32),
                np.empty((2, count)),
                before,
                scores,
            ),
        )
        return scores, before

    def _step(self, source: int, target: int) -> dict[str, Any]:
        """An edge, in the direction in which it is declared."""
        is_a, facts, show = self.ontology.is_a, self.ontology.facts, self.ontology.names.show
        ways = [(source, target), (target, source)]
        found = [(a, "is_a", b, _IS_A) for a, b in ways if ((is_a.child == a) & (is_a.parent == b)).any()]
        for a, b in ways:
            for row in np.flatnonzero((facts.concept == a) & (facts.target == b) & (facts.facet != NOT))[:1]:
                found.append((a, facts.property_label(facts.property[row]), b, _OTHER))
        a, relation, b, kind = found[0]
        return {"link": f"{show(a)} {relation} {show(b)}", "weight": float(self.weights[kind])}

    def _entering(self, unit: Any, concept: int) -> list[dict[str, Any]]:
        parts = parts_of(self.ontology, unit) if isinstance(unit, Frame) else []
        links = [f"the query {part.name} {part.text}" for part in parts if part.concept == concept]
        return [{"link": link, "weight": float(self.weights[_OTHER])} for link in links[:1]]


def _graph(ontology: Ontology) -> Ragged:
    """Each concept's neighbours, with the kinds of the edges as values. Of two edges, is_a is the better."""
    is_a, facts = ontology.is_a, ontology.facts
    linking = (facts.target >= 0) & (facts.facet != NOT)
    edges = [(is_a.child, is_a.parent, _IS_A), (facts.concept[linking], facts.target[linking], _OTHER)]
    both_ways = [(a.astype(np.int64) << 32 | b) << 1 | kind for x, y, kind in edges for a, b in ((x, y), (y, x))]
    keys = distinct(np.concatenate(both_ways))
    keys = keys[firsts(keys >> 1)]
    starts = np.searchsorted(keys, np.arange(len(ontology) + 1) << 33)
    return Ragged(starts, (keys >> 1).astype(np.int32), (keys & 1).astype(np.int8))
