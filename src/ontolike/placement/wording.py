"""Evidence from the words of a name and a definition. It needs nothing beyond the base install."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.compiling import MAX
from ontolike.kernels.groups import over_columns
from ontolike.language.lexicon import lexicon_of, words
from ontolike.model.ontology import Ontology
from ontolike.placement import genus
from ontolike.placement.clues import Clues
from ontolike.placement.terms import Case
from ontolike.placement.tokens import Tokens, pieces, root, roots
from ontolike.readers.kept import kept

_OPENING = 3  # content words, by which definitions written to one pattern meet


class Wording:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.lexicon = ontology, lexicon_of(ontology)
        self.names, self.shapes, self.spellings, self.texts, self.openings = kept(ontology, "wording", self._index)

    def clues(self, cases: Sequence[Case]) -> Callable[[slice], Clues]:
        return lambda part: self._of_names(cases[part]) | self._of_definitions(cases[part])

    def like(self, texts: Sequence[Sequence[str]]) -> Array:
        """For the roots of each text, how alike each concept's names and definition are."""
        return self.texts.cosines(texts)[:, :-1].copy()

    def knows(self, text: str) -> bool:
        """Whether the ontology uses any content word of a text."""
        return any(word in self.texts.tokens.positions for word in roots(words(text)))

    def _of_names(self, cases: Sequence[Case]) -> Clues:
        names = [words(case.term.label) for case in cases]
        tokens = list(map(_name_tokens, names))
        texts = [
            roots(name) * 2 + roots(words(case.term.definition or "")) for name, case in zip(names, cases, strict=True)
        ]
        likeness = {
            "name": self._by_concept(self.names.cosines(tokens), cases),
            "name's shape": self._by_concept(self.shapes.cosines(list(map(_shape, names))), cases),
            "spelling": self._by_concept(self.spellings.cosines([pieces(" ".join(name)) for name in names]), cases),
            "name within": self._by_concept(self.names.covered(tokens), cases),
            "words": self.like(texts),
        }
        mentions = [
            [
                each
                for each in genus.in_name(self.lexicon, case.term.label, case.term.pos)
                if each.mark != "named" or not case.unlisted
            ]
            for case in cases
        ]
        return Clues(mentions, likeness, genus.NAME_MARKS, {"name length": np.minimum(list(map(len, names)), 6) / 6})

    def _of_definitions(self, cases: Sequence[Case]) -> Clues:
        terms = [case.term for case in cases]
        if not terms[0].definition:
            return Clues([[] for _ in terms])
        said = [words(term.definition or "") for term in terms]
        likeness = {
            "opening": self.openings.cosines(list(map(_opening, said)))[:, :-1].copy(),
            "name in definition": self._by_concept(
                self.names.cosines([_name_tokens(each[:30]) for each in said]), cases
            ),
        }
        mentions = [
            list(genus.in_definition(self.lexicon, each.label, each.definition or "", each.pos)) for each in terms
        ]
        length = np.log1p(np.minimum(list(map(len, said)), 40)) / 3
        return Clues(mentions, likeness, genus.DEFINITION_MARKS, {"length": length})

    def _by_concept(self, of_entries: Array, cases: Sequence[Case]) -> Array:
        for row, case in zip(of_entries, cases, strict=True):
            unlisted = self.lexicon.phrases.find(case.unlisted)
            row[unlisted.start : unlisted.stop] = 0
        return over_columns(MAX, of_entries, self._entries)

    @cached_property
    def _entries(self) -> Ragged:
        """Those of each concept in the lexicon; for one that has none, the column of zeros."""
        named, count = self.lexicon.concept, len(self.ontology)
        concepts = np.append(named, np.flatnonzero(np.bincount(named, minlength=count) == 0))
        return Ragged.from_pairs(count, concepts, np.minimum(np.arange(len(concepts)), len(named)))

    def _index(self) -> tuple[Tokens, ...]:
        phrases = self.lexicon.phrases.all
        said = [words(definition) for definition in self.ontology.definitions.all]
        named = [roots(words(label)) for label in self.ontology.names.labels.all]
        others: list[set[str]] = [set() for _ in named]
        for phrase, concept in zip(phrases, self.lexicon.concept.tolist(), strict=True):
            others[concept].update(roots(phrase.split()))
        return (
            Tokens.of(_name_tokens(phrase.split()) for phrase in phrases),
            Tokens.of(_shape(phrase.split()) for phrase in phrases),
            Tokens.of(map(pieces, phrases)),
            Tokens.of(
                [*name, *sorted(other), *roots(text)] for name, other, text in zip(named, others, said, strict=True)
            ),
            Tokens.of(map(_opening, said)),
        )


def _name_tokens(name: list[str]) -> list[str]:
    return roots(name) or name


def _shape(name: list[str]) -> list[str]:
    """How a name begins and ends, and its head: siblings often differ in one word."""
    if not name:
        return []
    head = name[genus.head_of(name) - 1]
    ends = [f"head {root(head)}", f"suffix {head[-4:]}", f"first {root(name[0])}", f"last {root(name[-1])}"]
    return ends + [f"{root(first)} {root(second)}" for first, second in pairwise(name)]


def _opening(text: list[str]) -> list[str]:
    start = [root(word) for word in text[: 2 * _OPENING]]
    return roots(text[:20])[:_OPENING] + [f"{first} {second}" for first, second in pairwise(start)]
