"""Evidence from embeddings of a name and a definition, which see past the choice of words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures import embeddings
from ontolike.model.ontology import Ontology
from ontolike.placement.clues import Clues, top
from ontolike.placement.terms import Case

_WORTH_KEEPING = 64  # terms, whose vectors then go into the cache


class Embedded:
    def __init__(self, ontology: Ontology, model: str) -> None:
        self.ontology, self.model = ontology, model

    @cached_property
    def concepts(self) -> Array:
        return embeddings.concept_vectors(self.ontology, model=self.model)

    @cached_property
    def labels(self) -> Array:
        return self.vectors(self.ontology.names.labels.all, keep=True)

    def vectors(self, texts: Sequence[str], *, keep: bool) -> Array:
        return embeddings.embed([text.replace("_", " ") for text in texts], self.model, keep=keep)

    def clues(self, cases: Sequence[Case]) -> Callable[[slice], Clues]:
        terms, keep = [case.term for case in cases], len(cases) > _WORTH_KEEPING
        names = self.vectors([term.label for term in terms], keep=keep)
        wholes = self.vectors([": ".join(filter(None, [term.label, term.definition])) for term in terms], keep=keep)
        asked = {"meaning": (wholes, self.concepts), "name's meaning": (names, self.labels)}
        if terms[0].definition:
            openings = [" ".join((term.definition or "").split()[:12]) for term in terms]
            asked["definition's meaning"] = self.vectors(openings, keep=keep), self.concepts
        return lambda part: Clues.of({name: ours[part] @ theirs.T for name, (ours, theirs) in asked.items()})

    def in_context(self, cases: Sequence[Case], clues: Clues, contexts: Array) -> Clues:
        """What the vectors of their sentences say, and what the words that are used alike have in common."""
        around = embeddings.unit(contexts)
        both = embeddings.unit(around + embeddings.unit(self._centres(cases, clues)))
        return Clues.of(
            {
                "context": around @ self.concepts.T,
                "neighbourhood": both @ self.concepts.T,
                "neighbours' names": both @ self.labels.T,
            }
        )

    def _centres(self, cases: Sequence[Case], clues: Clues) -> Array:
        centres = np.zeros((len(cases), self.concepts.shape[1]), np.float32)
        for name in ("usage", "topic", "peers"):
            for centre, case, values in zip(centres, cases, clues.likeness[name], strict=True):
                values[case.hidden] = 0
                near = top(values[None], 15).items
                weights = values[near] ** 2 / max(float(values[near] @ values[near]), 0.5 * (name == "peers"), 1e-9)
                centre += weights @ (self.concepts[near] - self._mean)
        return centres

    @cached_property
    def _mean(self) -> Array:
        return self.concepts.mean(axis=0)
