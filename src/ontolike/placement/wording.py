"""Evidence from the words of a name and a definition. It needs nothing beyond the base install."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.language.lexicon import kept, lexicon_of, words
from ontolike.model.ontology import Ontology
from ontolike.placement import genus
from ontolike.placement.bags import Bags, pieces, stem, stems
from ontolike.placement.clues import Clues
from ontolike.placement.terms import Case

_OPENING = 3  # content words, by which definitions written to one pattern meet


class Wording:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.lexicon = ontology, lexicon_of(ontology)
        self.names, self.shapes, self.spellings, self.texts, self.openings = kept(ontology, "wording", self._index)

    def clues(self, cases: Sequence[Case]) -> Iterator[Clues]:
        return map(self._clues, cases)

    def knows(self, text: str) -> bool:
        """Whether the ontology uses any content word of a text."""
        return any(word in self.texts.tokens.positions for word in stems(words(text)))

    def _clues(self, case: Case) -> Clues:
        term, name = case.term, words(case.term.label)
        unlisted = self.lexicon.phrases.find(case.unlisted)

        def by_concept(of_entries: Array) -> Array:
            of_entries[unlisted.start : unlisted.stop] = 0
            values, entries = np.zeros(len(self.ontology)), np.flatnonzero(of_entries > 0)
            np.maximum.at(values, self.lexicon.concept[entries], of_entries[entries])
            return values

        said = words(term.definition or "")
        likeness = {
            "name": by_concept(self.names.cosines(_name_tokens(name))),
            "name's shape": by_concept(self.shapes.cosines(_shape(name))),
            "spelling": by_concept(self.spellings.cosines(pieces(" ".join(name)))),
            "name within": by_concept(self.names.covered(_name_tokens(name))),
            "words": self.texts.cosines(stems(name) * 2 + stems(said)),
        }
        mentions = [
            mention
            for mention in genus.in_name(self.lexicon, term.label, term.pos)
            if mention.mark != "named" or not case.unlisted
        ]
        clues = Clues(likeness, genus.NAME_MARKS, mentions, {"name length": min(len(name), 6) / 6})
        if not term.definition:
            return clues
        likeness = {
            "opening": self.openings.cosines(_opening(said)),
            "name in definition": by_concept(self.names.cosines(_name_tokens(said[:30]))),
        }
        mentions = list(genus.in_definition(self.lexicon, term.label, term.definition, term.pos))
        return clues | Clues(likeness, genus.DEFINITION_MARKS, mentions, {"length": np.log1p(min(len(said), 40)) / 3})

    def _index(self) -> tuple[Bags, ...]:
        phrases = self.lexicon.phrases.all
        said = [words(definition) for definition in self.ontology.definitions.all]
        named = [stems(words(label)) for label in self.ontology.names.labels.all]
        others: list[set[str]] = [set() for _ in named]
        for phrase, concept in zip(phrases, self.lexicon.concept.tolist(), strict=True):
            others[concept].update(stems(phrase.split()))
        return (
            Bags.of(_name_tokens(phrase.split()) for phrase in phrases),
            Bags.of(_shape(phrase.split()) for phrase in phrases),
            Bags.of(map(pieces, phrases)),
            Bags.of(
                [*name, *sorted(other), *stems(text)] for name, other, text in zip(named, others, said, strict=True)
            ),
            Bags.of(map(_opening, said)),
        )


def _name_tokens(name: list[str]) -> list[str]:
    return stems(name) or name


def _shape(name: list[str]) -> list[str]:
    """How a name begins and ends, and its head: siblings often differ in one word."""
    if not name:
        return []
    head = name[genus.head_of(name) - 1]
    ends = [f"head {stem(head)}", f"suffix {head[-4:]}", f"first {stem(name[0])}", f"last {stem(name[-1])}"]
    return ends + [f"{stem(first)} {stem(second)}" for first, second in pairwise(name)]


def _opening(text: list[str]) -> list[str]:
    start = [stem(word) for word in text[: 2 * _OPENING]]
    return stems(text[:20])[:_OPENING] + [f"{first} {second}" for first, second in pairwise(start)]
