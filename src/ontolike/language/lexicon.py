"""Every word and phrase that stands for a concept: labels, synonyms and word links, with their inflections."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontolike.kernels.arrays import Array, Stored
from ontolike.model.names import EXACT, RELATED
from ontolike.model.ontology import Ontology
from ontolike.model.terms import uncamelled
from ontolike.model.texts import Texts
from ontolike.model.words import Lexicon as WordLinks
from ontolike.readers.kept import kept

FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those some any each every all both either neither no not another other such one
        others same i you he she it we they me him her us them my your his its our their s
        who whom whose which what where when why
        how of in on at to for from by with without within into onto upon about as than like between among through
        during before after above below over under against across along around near per via out up down off and or but
        nor if while because although whether so also very more most usually often especially typically sometimes is are
        was were be been being am has have had having do does did can could may might must shall should will would""",
    )
)

_LOCAL_NAME = re.compile(r"[#/:]([A-Za-z][A-Za-z_+-]{2,80})$")
_WORD = re.compile(r"[^\W_]+")
_MOST_REMEMBERED = 1 << 18


def words(text: str) -> list[str]:
    """The words of a text or of a name such as `RedWine` or `MUSICAL-COMPOSITION`, in lower case."""
    return _WORD.findall(uncamelled(text).lower())


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon(Stored):
    """One entry for each sense of a phrase. A phrase's entries are adjacent, the commonest first."""

    phrases: Texts  # words with one space between them
    concept: Array
    pos: Array  # the code point of n, v, a or r; 0 where unknown
    exact: Array  # false for a related synonym
    links: WordLinks  # for the irregular forms

    def rows(self, phrase: str, pos: str | None = None) -> tuple[int, ...]:
        """The entries of a phrase as it stands, then of those that it is an inflection of."""
        found = self._remembered.get((phrase, pos))
        if found is None:
            if len(self._remembered) > _MOST_REMEMBERED:
                self._remembered.clear()
            found = self._remembered[phrase, pos] = self._look_up(phrase, ord(pos) if pos else 0)
        return found

    def senses(self, phrase: str, pos: str | None = None) -> list[int]:
        return list(dict.fromkeys(self._concepts[row] for row in self.rows(phrase, pos)))

    def matches(self, text: Sequence[str], pos: str | None = None) -> Iterator[tuple[int, int, list[int]]]:
        """The start, end and senses of every known phrase among some words, nested ones too."""
        for start, phrase in enumerate(text):
            if phrase not in FUNCTION_WORDS and (senses := self.senses(phrase, pos)):
                yield start, start + 1, senses
            for end in range(start + 1, len(text)):
                if phrase not in self.openings:
                    break
                phrase = f"{phrase} {text[end]}"
                if (senses := self.senses(phrase, pos)) and not FUNCTION_WORDS.issuperset(text[start : end + 1]):
                    yield start, end + 1, senses

    @cached_property
    def openings(self) -> set[str]:
        """What longer phrases begin with."""
        found: set[str] = set()
        for phrase in self.phrases.all:
            while (phrase := phrase.rpartition(" ")[0]) and phrase not in found:
                found.add(phrase)
        return found

    def _look_up(self, phrase: str, code: int) -> tuple[int, ...]:
        rest, space, last = phrase.rpartition(" ")
        forms = [(phrase, code)]
        forms += [(rest + space + base, its or code) for base, its in self.links.bases(last) if code in (0, its)]
        found = [(row, its) for form, its in forms for row in self.phrases.find(form)]
        return tuple(dict.fromkeys(row for row, its in found if not its or self._pos[row] in (0, its)))

    @cached_property
    def _concepts(self) -> memoryview:
        return self.concept.data

    @cached_property
    def _pos(self) -> memoryview:
        return self.pos.data

    @cached_property
    def _remembered(self) -> dict[tuple[str, str | None], tuple[int, ...]]:
        return {}


def lexicon_of(ontology: Ontology) -> Lexicon:
    return kept(ontology, "lexicon", lambda: _build(ontology))


def _build(ontology: Ontology) -> Lexicon:
    names, links = ontology.names, ontology.lexicon
    entries: dict[tuple[str, int], tuple[int, int, bool]] = {}

    def add(text: str, concept: int, pos: int, rank: int, exact: bool = True) -> None:
        if phrase := " ".join(words(text)):
            earlier = entries.setdefault((phrase, concept), (rank, pos, exact))
            if pos and earlier[1] != pos:  # a noun and a verb for one concept
                entries[phrase, concept] = (min(rank, earlier[0]), 0, exact)

    for word, concept, pos, number in zip(
        links.words.all, links.concept.tolist(), links.pos.tolist(), links.number.tolist(), strict=True
    ):
        add(word, concept, pos, number)
    late = int(links.number.max(initial=0))
    for concept, label in enumerate(names.labels.all):
        add(label, concept, 0, late + 1)
    others = zip(names.others.take(names.others_of.items), names.others_of.owners().tolist(), strict=True)
    for (name, concept), kind in zip(others, names.others_of.values.tolist(), strict=True):
        if kind in (EXACT, RELATED):
            add(name, concept, 0, late + kind, kind == EXACT)
    for concept, id in enumerate(names.ids.all):  # OWL often has its English in the IRI alone
        if local := _LOCAL_NAME.search(id):
            add(local[1], concept, 0, late + RELATED, False)
    rows = sorted((phrase, rank, concept, pos, exact) for (phrase, concept), (rank, pos, exact) in entries.items())
    columns = np.array([row[2:] for row in rows], np.int32).reshape(-1, 3).T.copy()
    return Lexicon(Texts.of(row[0] for row in rows), columns[0], columns[1], columns[2].astype(bool), links)
