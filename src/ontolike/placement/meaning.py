"""Evidence from embeddings of a name and a definition, which see past the choice of words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.kernels.threads import slices
from ontolike.measures import embeddings
from ontolike.model.ontology import Ontology
from ontolike.placement.clues import Clues, top
from ontolike.placement.terms import Case

_CASES_AT_ONCE = 64


class Meaning:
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

    def clues(self, cases: Sequence[Case]) -> Iterator[Clues]:
        terms, keep = [case.term for case in cases], len(cases) > _CASES_AT_ONCE
        names = self.vectors([term.label for term in terms], keep=keep)
        wholes = self.vectors([": ".join(filter(None, [term.label, term.definition])) for term in terms], keep=keep)
        asked = {"meaning": (wholes, self.concepts), "name's meaning": (names, self.labels)}
        if terms[0].definition:
            openings = [" ".join((term.definition or "").split()[:12]) for term in terms]
            asked["definition's meaning"] = self.vectors(openings, keep=keep), self.concepts
        for some in slices(len(cases), _CASES_AT_ONCE):
            cosines = [ours[some] @ theirs.T for ours, theirs in asked.values()]
            for rows in zip(*cosines, strict=True):
                yield Clues(dict(zip(asked, rows, strict=True)))

    def in_context(self, cases: Sequence[Case], clues: Iterator[Clues], contexts: Array) -> Iterator[Clues]:
        """Add to clues from sentences what their vectors say, and what the words that are used alike have in common."""
        for some in slices(len(cases), _CASES_AT_ONCE):
            found = [next(clues) for _ in cases[some]]
            alike = np.array([self._centre(case, each) for case, each in zip(cases[some], found, strict=True)])
            around, alike = embeddings.unit(contexts[some]), embeddings.unit(alike)
            both = embeddings.unit(around + alike)
            cosines = around @ self.concepts.T, both @ self.concepts.T, both @ self.labels.T
            for each, *rows in zip(found, *cosines, strict=True):
                yield each | Clues(dict(zip(("context", "neighbourhood", "neighbours' names"), rows, strict=True)))

    def _centre(self, case: Case, clues: Clues) -> Array:
        centre = np.zeros(self.concepts.shape[1], np.float32)
        for name in ("usage", "topic", "peers"):
            values = clues.likeness[name]
            values[case.hidden] = 0
            near = top(values, 15)
            weights = values[near] ** 2 / max(float(values[near] @ values[near]), 0.5 * (name == "peers"), 1e-9)
            centre += weights @ (self.concepts[near] - self._mean)
        return centre

    @cached_property
    def _mean(self) -> Array:
        return self.concepts.mean(axis=0)
