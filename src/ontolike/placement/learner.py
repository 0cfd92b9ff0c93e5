"""The default method: gather the evidence that a term brings, and weigh it with a ranker trained for just that."""

from __future__ import annotations

import logging
import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import islice

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.kernels.compiling import ledger
from ontolike.kernels.threads import Progress, cores, in_order, slices
from ontolike.model.ontology import Ontology
from ontolike.placement import hiding
from ontolike.placement.clues import Source
from ontolike.placement.embedded import Embedded
from ontolike.placement.framing import Framing
from ontolike.placement.ranker import Lesson, Ranker
from ontolike.placement.shortlist import Candidates, Shortlister
from ontolike.placement.terms import Case
from ontolike.placement.usage import Usage
from ontolike.placement.wording import Wording
from ontolike.readers.corpus import Corpus
from ontolike.readers.kept import kept

# How many hidden concepts to learn from, by the costliest kind of evidence.
_LESSONS = {"name": 2400, "definition": 2400, "sentences": 1000, "frame": 400}
_FEW_LESSONS = 200  # fewer than this are too few to overturn the ranker's hunches
_MOST_STEPS = 1000
_CASES_AT_ONCE, _CELLS_AT_ONCE = 64, 1 << 21  # cells are cases times concepts, for each of a dozen yardsticks
_notes = logging.getLogger("ontolike")


class Learner:
    def __init__(
        self,
        ontology: Ontology,
        corpus: Corpus | None,
        examples: Sequence[Case],
        model: str | None,
        progress: Progress | None,
    ) -> None:
        self.ontology, self.corpus, self.examples = ontology, corpus, examples
        self.model, self.progress = model, progress
        self.shortlister, self.wording = Shortlister(ontology), Wording(ontology)
        self.embedded = Embedded(ontology, model) if model else None
        self._rankers: dict[tuple[str, ...], Ranker] = {}

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.wording, self.embedded, self.corpus)

    @cached_property
    def framing(self) -> Framing:
        return Framing(self.ontology)

    def rank(self, cases: Sequence[Case]) -> Iterator[tuple[Candidates, Array]]:
        """For cases with the same kinds of evidence: the candidates, and the probability of each outcome."""
        for case, found in zip(cases, self.candidates(cases), strict=True):
            kinds = case.term.kinds
            if kinds not in self._rankers:
                self._rankers[kinds] = self._ranker(kinds, found.names)
            yield found, self._rankers[kinds].probabilities(found.features)

    def candidates(self, cases: Sequence[Case]) -> Iterator[Candidates]:
        if not cases:
            return
        term = cases[0].term
        sources: list[Source] = [self.wording]
        sources += [self.embedded] if self.embedded else []
        sources += [self.framing] if term.frame else []
        sources += [self.usage] if term.sentences else []
        # Told at once how much is coming, the kernels do not start out uncompiled.
        ledger.compiles((len(cases) - 1) * len(self.ontology) * 2e-6)
        prepared = [source.clues(cases) for source in sources]

        def shortlists(part: slice) -> list[Candidates]:
            return self.shortlister.candidates(cases[part], reduce(operator.or_, (clues(part) for clues in prepared)))

        parts = slices(len(cases), min(_CASES_AT_ONCE, _CELLS_AT_ONCE // len(self.ontology)))
        for found in in_order(shortlists, parts, cores()):
            yield from found

    def cases(self, kinds: tuple[str, ...]) -> list[Case]:
        defined = "definition" in kinds
        found = (
            hiding.used_cases(self.usage, defined=defined)
            if "sentences" in kinds
            else hiding.cases(self.ontology, defined=defined)
        )
        if "frame" in kinds:
            found = self.framing.framed(islice(found, 20 * _LESSONS["frame"]))
        return list(islice(found, min(_LESSONS[kind] for kind in kinds)))

    def _ranker(self, kinds: tuple[str, ...], names: Sequence[str]) -> Ranker:
        def self_trained() -> Ranker:
            cases = self.cases(kinds)
            if len(cases) > 500:
                _notes.info(
                    "Learning to place by %s from %d hidden concepts. This is cached.", ", ".join(kinds), len(cases)
                )
            return self._trained(Ranker.untrained(names), cases, pull=max(1, _FEW_LESSONS / (1 + len(cases))))

        corpus = self.usage.corpus.digest if "sentences" in kinds else ""
        ranker = kept(self.ontology, ("ranker", kinds, self.model, corpus), self_trained, slow=True)
        plain = [replace(each, term=replace(each.term, definition=None)) for each in self.examples]
        fitting = [each for each in (self.examples if "definition" in kinds else plain) if each.term.kinds == kinds]
        return self._trained(ranker, fitting, pull=4)

    def _trained(self, ranker: Ranker, cases: Sequence[Case], pull: float) -> Ranker:
        lessons = []
        for case, found in zip(cases, self.candidates(cases), strict=True):
            right = np.zeros((len(found.concepts), 2), bool)
            right[:, int(case.same)] = np.isin(found.concepts, case.answers)
            lessons.append(Lesson(found.features, right))
            if self.progress:
                self.progress(len(lessons), len(cases))
        return (
            ranker.trained(lessons, steps=min(_MOST_STEPS, 100 + len(lessons) // 2), pull=pull) if lessons else ranker
        )
