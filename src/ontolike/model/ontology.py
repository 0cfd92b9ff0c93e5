"""The ontology that users hold, and views of its concepts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, TypeVar, overload

import numpy as np

from ontolike.errors import OptionError, UnknownName, not_one_of
from ontolike.kernels.arrays import Array, Ragged, Stored, offsets
from ontolike.model.facts import Facts, relation_key
from ontolike.model.frames import ConceptFrame, Frames
from ontolike.model.hierarchy import Edges, Hierarchy
from ontolike.model.names import ALIAS, EXACT, RELATED, REPLACED, Names
from ontolike.model.report import Report
from ontolike.model.texts import Texts, fold
from ontolike.model.words import PARTS_OF_SPEECH, Lexicon, Word, part_of_speech

T = TypeVar("T")


@dataclass(frozen=True)
class Origin(Stored):
    files: tuple[str, ...] = ()
    release: str = ""
    digest: str = ""  # of the files and options; empty where the ontology did not come straight from files


@dataclass(frozen=True, eq=False, repr=False)
class Ontology(Stored):
    """Concepts are numbered from 0 by rising id, and every array here is indexed by that number."""

    names: Names
    definitions: Texts
    is_a: Edges
    relations: tuple[str, ...]  # those that make up `hierarchy`
    hierarchy: Hierarchy
    facts: Facts
    lexicon: Lexicon
    is_instance: Array
    division: Array  # into `divisions`
    divisions: tuple[str, ...]  # parts with an IC total of their own: GO's namespaces, parts of speech
    origin: Origin
    report: Report

    def __len__(self) -> int:
        return len(self.hierarchy)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names.ids.all)

    def __contains__(self, name: object) -> bool:
        name = name.id if isinstance(name, Concept) else name
        return isinstance(name, str) and bool(self.names.find(name))

    def __getitem__(self, name: str | Concept) -> Concept:
        return Concept(self, self.number(name))

    def __repr__(self) -> str:
        source = " ".join(filter(None, [", ".join(self.origin.files), self.origin.release]))
        return f"<Ontology {source}: {len(self):,} concepts by {', '.join(self.relations)}>"

    @property
    def release(self) -> str:
        return self.origin.release

    @property
    def roots(self) -> Concepts:
        return Concepts(self, self.hierarchy.roots.astype(np.int32))

    @cached_property
    def frames(self) -> Frames:
        return Frames(self)

    @cached_property
    def is_a_hierarchy(self) -> Hierarchy:
        """Values are inherited along this one, whatever was chosen: a part does not weigh what its whole does."""
        if is_a_alone(self.relations):
            return self.hierarchy
        return Hierarchy.of(len(self), [(self.is_a, np.uint16(1))], self.names.show)

    def number(self, name: str | Concept) -> int:
        """The number of the one concept that a name fits."""
        if isinstance(name, Concept):
            return name.number if name.ontology is self else self.names.one(name.id)
        if not isinstance(name, str):
            raise OptionError(f"A concept is named by a string, not by {name!r}.")
        return self.names.one(name)

    def resolve(self, names: Iterable[str | Concept]) -> Concepts:
        """Look names up once. The result goes wherever a list of concepts goes."""
        if isinstance(names, Concepts) and names.ontology is self:
            return names
        listed = [names] if isinstance(names, str | Concept) else as_list(names)
        numbers = self.numbers_of_ids(listed)
        if numbers is None:
            numbers = np.fromiter(map(self.number, listed), np.int32, len(listed))
        return Concepts(self, numbers)

    def numbers_of_ids(self, ids: Sequence[Any]) -> Array | None:
        """The numbers of a long list of exact ids, at the speed of a dictionary; None for any other list."""
        if len(ids) < 16 or not (isinstance(ids[0], str) and self.names.ids.find(ids[0])):
            return None
        try:
            return np.fromiter(map(self.names.ids.positions.__getitem__, ids), np.int32, len(ids))
        except (KeyError, TypeError):
            return None

    def senses_of_words(self, words: Sequence[Any]) -> Ragged | None:
        """The senses of a long list of Words, or of a wordnet's bare words, in bulk; None for any other list."""
        kinds = set(map(type, words)) if len(words) >= 16 else set()
        if kinds == {Word}:
            senses = [word.senses for word in words]
            numbers = self.numbers_of_ids(list(chain.from_iterable(senses)))
            rows = None if numbers is None else Ragged(offsets(list(map(len, senses))), numbers)
        else:
            # A list that opens with an id or a sense name would only be looked up twice.
            bare = kinds == {str} and not self.lexicon.has_ids and self.bare_senses(words[0])
            rows = self.lexicon.senses_of_all(words) if bare else None
        return rows if rows is not None and rows.sizes.all() else None

    def under(self, name: str | Concept) -> Concepts:
        """A concept and all its descendants."""
        return Concepts(self, self.hierarchy.under(self.number(name)))

    def word(self, text: str, pos: str | None = None) -> Word:
        """A word, whose senses are those in the lexicon, or else the concepts that have it as a name."""
        if not isinstance(text, str):
            raise OptionError(f"A word is a string, not {text!r}.")
        return self._word(text, None if pos is None else part_of_speech(pos))

    @cached_property
    def _word(self) -> Callable[[str, str | None], Word]:
        return lru_cache(maxsize=1 << 16)(self._new_word)

    def _new_word(self, text: str, pos: str | None) -> Word:
        senses = self.lexicon.senses(text, pos)
        if not senses and pos and self.lexicon.senses(text):
            raise UnknownName(f"{text!r} is not known as {'an' if pos in 'ar' else 'a'} {PARTS_OF_SPEECH[pos]}.")
        if not senses and not self.lexicon.bare:
            spellings = [text, *(base for base, _ in self.lexicon.bases(fold(text)))]
            senses = next(filter(None, (self.names.index.find(each, every_kind=True)[0] for each in spellings)), [])
        if not senses:
            raise self.names.unknown(text)
        return Word(text, pos, tuple(map(self.names.ids.__getitem__, senses)))

    def bare_senses(self, name: str) -> list[int]:
        """The senses that a plain string stands for, which only a wordnet has."""
        return self.lexicon.senses(name) if self.lexicon.bare else []

    def without(self, names: Iterable[str | Concept]) -> Ontology:
        """A copy without these concepts. Their children move up."""
        from ontolike.model.editing import without

        return without(self, self.resolve(names).numbers)

    def edges(self, relation: str) -> Edges:
        """The links of one relation, whether or not it is part of the hierarchy."""
        return relation_edges(relation, self.is_a, self.facts, self.division)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something that depends on this ontology alone, once."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}


def is_a_alone(relations: Sequence[str]) -> bool:
    return all(relation_key(relation) == "is_a" for relation in relations)


def relation_edges(relation: str, is_a: Edges, facts: Facts, division: Array) -> Edges:
    if relation_key(relation) == "is_a":
        return is_a
    properties = facts.find_property(relation)
    # part_of is the usual second relation, so an ontology that never uses it is no reason to refuse it.
    if properties is None and relation_key(relation) != "part_of":
        linking = np.unique(facts.property[facts.target >= 0]).tolist()
        raise not_one_of("relation", relation, ["is_a", *(facts.properties[each] for each in linking)])
    edges = facts.edges(properties or [])
    return edges.where(division[edges.child] == division[edges.parent])


def as_list(things: Iterable[T]) -> Sequence[T]:
    """Any collection as a sequence. A set is sorted, since its own order changes from run to run."""
    if isinstance(things, list | tuple):
        return things
    if isinstance(things, set | frozenset):
        return sorted(things, key=str)
    for convert in ("to_list", "tolist"):
        if hasattr(things, convert):
            return getattr(things, convert)()
    if not isinstance(things, Iterable):
        raise OptionError(f"Expected a concept or a list of concepts, not {things!r}.")
    return list(things)


@dataclass(frozen=True, repr=False)
class Concept:
    ontology: Ontology
    number: int

    def __repr__(self) -> str:
        return f"<Concept {self.ontology.names.show(self.number)}>"

    @property
    def id(self) -> str:
        return self.ontology.names.ids[self.number]

    @property
    def label(self) -> str | None:
        return self.ontology.names.labels[self.number] or None

    @property
    def definition(self) -> str | None:
        return self.ontology.definitions[self.number] or None

    @property
    def synonyms(self) -> tuple[str, ...]:
        return self.ontology.names.others_for(self.number, EXACT, RELATED)

    @property
    def other_ids(self) -> tuple[str, ...]:
        return self.ontology.names.others_for(self.number, ALIAS, REPLACED)

    @property
    def parents(self) -> tuple[str, ...]:
        return self._ids(self.ontology.hierarchy.parents[self.number])

    @property
    def children(self) -> tuple[str, ...]:
        return self._ids(self.ontology.hierarchy.children[self.number])

    @property
    def ancestors(self) -> tuple[str, ...]:
        """Itself among them."""
        return self._ids(self.ontology.hierarchy.ancestors[self.number])

    @property
    def frame(self) -> ConceptFrame:
        """Its properties and their values, its own and inherited."""
        return self.ontology.frames.frame(self.number)

    @property
    def is_instance(self) -> bool:
        return bool(self.ontology.is_instance[self.number])

    def _ids(self, numbers: Array) -> tuple[str, ...]:
        return tuple(self.ontology.names.ids.take(numbers))


@dataclass(frozen=True, eq=False, repr=False)
class Concepts(Sequence[str]):
    """A list of ids that have been looked up already."""

    ontology: Ontology
    numbers: Array

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, position: int) -> str: ...
    @overload
    def __getitem__(self, position: slice | Array) -> Concepts: ...
    def __getitem__(self, position: int | slice | Array) -> str | Concepts:
        if isinstance(position, int | np.integer):
            return self.ontology.names.ids[self.numbers[position]]
        return Concepts(self.ontology, np.ascontiguousarray(self.numbers[position]))

    def __iter__(self) -> Iterator[str]:
        return iter(self.ontology.names.ids.take(self.numbers))

    def __repr__(self) -> str:
        return f"<{len(self):,} concepts: {', '.join(self[:5])}{', ...' * (len(self) > 5)}>"
