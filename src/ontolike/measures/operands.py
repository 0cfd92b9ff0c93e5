"""Turn what users pass as one side of a question into a batch."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ontolike.errors import AmbiguousName, OptionError, UnknownName, not_one_of
from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.threads import forked_from_polars
from ontolike.measures import details
from ontolike.measures.batches import SETS, WORDS, Batch, Groups, concepts_in, flattened, take
from ontolike.measures.scorer import Setting
from ontolike.model.annotations import Annotations
from ontolike.model.findings import Findings
from ontolike.model.ontology import Concept, Concepts, as_list
from ontolike.model.queries import Frame, Text
from ontolike.model.words import Word

if TYPE_CHECKING:
    import polars as pl

# A concept's number or a query; a word, as the tuple of its senses; or a set, as the list of any of those.
Operand: TypeAlias = Any
Named: TypeAlias = tuple[list[str], list[str]]

_notes = logging.getLogger("ontolike")


@dataclass(frozen=True, eq=False)
class Side:
    batch: Batch
    naming: Callable[[Array], Named]  # the ids and labels at some positions; many questions need few or none
    missing: Array | None = None  # the positions of unknown entries; a stand-in is scored, and then overwritten

    def __len__(self) -> int:
        return len(self.batch)

    @cached_property
    def names(self) -> Named:
        return self.naming(np.arange(len(self)))

    @cached_property
    def table(self) -> pl.DataFrame:
        return _table(self.names)

    def take(self, positions: Array) -> Side:
        """Some of its known entries."""
        return Side(take(self.batch, positions), lambda at: self.naming(positions[at]))

    def distinct(self, positions: Array) -> Array:
        """Of some positions, the first that has each id; rising."""
        return np.sort(positions[np.unique(np.array(self.naming(positions)[0], object), return_index=True)[1]])

    def table_of(self, positions: Array) -> pl.DataFrame:
        many = 8 * len(positions) > len(self) and not forked_from_polars()  # picking rows needs Polars's threads
        return self.table[positions] if many else _table(self.naming(positions))


def _table(names: Named) -> pl.DataFrame:
    import polars as pl

    ids, labels = names
    return pl.DataFrame(
        [pl.Series("id", ids, pl.String), pl.Series("label", [each or None for each in labels], pl.String)]
    )


def is_lenient(unknown: str) -> bool:
    if unknown not in ("error", "nan"):
        raise not_one_of("value for unknown", unknown, ["error", "nan"])
    return unknown == "nan"


@dataclass(frozen=True)
class Operands:
    setting: Setting
    measure: str
    takes: tuple[type, ...]
    detailed: bool = False

    def side(self, things: Any, unknown: str = "error") -> Side:
        """From a list of whatever `operand` takes, a mapping of named ones, or annotations."""
        side = self._side(things, is_lenient(unknown))
        known = side.batch
        if side.missing is not None:
            kept = np.setdiff1d(np.arange(len(side)), side.missing)
            known = known.take(kept)
        self.setting.require_ic(concepts_in(known))
        return side

    def _side(self, things: Any, lenient: bool) -> Side:
        ontology, annotations = self.setting.ontology, self.setting.annotations
        if things is ontology:
            things = Concepts(ontology, np.arange(len(ontology), dtype=np.int32))
        if isinstance(things, Concepts) and things.ontology is ontology:
            return self._concepts(things.numbers)
        if isinstance(things, Annotations):
            same = annotations is not None and things.rows is annotations.rows and not things.chosen_aspect
            items = annotations if same and annotations is not None else things.on(ontology)
            return self._items(items, items.shown)
        if isinstance(things, Mapping) and not isinstance(things, Frame):
            keys = [str(key) for key in things]
            return self._general(list(things.values()), lenient, keys)
        listed = [things] if isinstance(things, str | Concept | Word | Text | Frame | Findings) else as_list(things)
        if (numbers := ontology.numbers_of_ids(listed)) is not None:
            return self._concepts(numbers)
        if annotations is not None and (numbers := self._item_numbers(annotations, listed)) is not None:
            return self._items(annotations, numbers)
        by_senses = annotations is None and Word not in self.takes
        if by_senses and (senses := ontology.senses_of_words(listed)) is not None:
            words = Groups.of_concepts(WORDS, senses, ontology.hierarchy.place)
            return Side(words, lambda at: ([self.name(listed[i], None)[0] for i in at], [""] * len(at)))
        return self._general(listed, lenient)

    def _concepts(self, numbers: Array) -> Side:
        names = self.setting.ontology.names
        return Side(numbers, lambda at: (names.ids.take(numbers[at]), names.labels.take(numbers[at])))

    def _items(self, annotations: Annotations, numbers: Array) -> Side:
        batch = Groups.of_concepts(SETS, annotations.members.take(numbers), self.setting.ontology.hierarchy.place)
        if self.detailed:
            batch = replace(batch, details=details.of_items(annotations, numbers))
        rows = annotations.rows
        return Side(batch, lambda at: (rows.ids.take(numbers[at]), rows.labels.take(numbers[at])))

    def _item_numbers(self, annotations: Annotations, listed: Sequence[Any]) -> Array | None:
        """The numbers of a long list of exact ids of items that have annotations; None for any other list."""
        items = annotations.rows.ids.positions if len(listed) >= 16 else {}
        if not items or not all(isinstance(name, str) and name in items for name in listed):
            return None
        numbers = np.fromiter(map(items.__getitem__, listed), np.int64, len(listed))
        clash = not self.setting.ontology.names.ids.positions.keys().isdisjoint(listed)
        return None if clash or not annotations.members.sizes[numbers].all() else numbers

    def _general(self, things: Sequence[Any], lenient: bool, keys: list[str] | None = None) -> Side:
        operands, missing = [], []
        seen: dict[str, Operand] = {}
        for position, thing in enumerate(things):
            try:
                if isinstance(thing, str) and thing not in seen:
                    seen[thing] = self.operand(thing, lenient=lenient)
                operands.append(seen[thing] if isinstance(thing, str) else self.operand(thing, lenient=lenient))
            except (UnknownName, AmbiguousName) as error:
                if not lenient or isinstance(error, AmbiguousName):
                    error.position, error.args = position, (f"{keys[position]}: {error}",) if keys else error.args
                    raise
                operands.append(0)
                missing.append(position)

        def naming(at: Array) -> Named:
            if keys:
                return [keys[i] for i in at], [""] * len(at)
            absent = set(missing)
            named = [self.name(things[i], None if i in absent else operands[i]) for i in at.tolist()]
            return [id for id, _ in named], [label for _, label in named]

        return Side(self.detailed_batch(operands), naming, np.array(missing) if missing else None)

    def operand(self, thing: Any, *, lenient: bool = False) -> Operand:
        """A name, a Concept, a Word, a query, or a collection of them. `lenient` skips the search for suggestions."""
        ontology = self.setting.ontology
        if isinstance(thing, str):
            return self._named(thing, lenient)
        if isinstance(thing, Concept):
            return ontology.number(thing)
        if isinstance(thing, Word):
            return thing if Word in self.takes else tuple(map(ontology.number, thing.senses))
        if isinstance(thing, Text | Frame):
            if not isinstance(thing, self.takes):
                example = "tfidf" if isinstance(thing, Text) else "frame"
                raise OptionError(
                    f"{self.measure} cannot score a {type(thing).__name__}. Choose a measure such as {example}."
                )
            return thing
        if thing is None or (isinstance(thing, float) and math.isnan(thing)):
            raise UnknownName("A concept is missing from the list. Fill it in, or keep its row as NaN.")
        members: dict[Operand, None] = {}
        try:
            listed = as_list(thing)
            members = dict.fromkeys(map(self._ids(len(listed)).__getitem__, listed))
        except (KeyError, TypeError):
            for member in (self.operand(each, lenient=lenient) for each in as_list(thing)):
                members.update(dict.fromkeys(member if isinstance(member, list) else [member]))
        if not members:
            raise UnknownName("This set has no annotations. Leave it out, or keep it as NaN.")
        if self.detailed and isinstance(thing, Findings) and thing.excluded:
            excluded = flattened(self.batch([self.operand(thing.excluded, lenient=lenient)]))
            return details.Detailed(members, details.of_excluded(excluded.items), whole=False)
        return list(members)

    def knows(self, thing: Any) -> bool:
        """Whether it names anything, if only ambiguously."""
        try:
            self.operand(thing, lenient=True)
        except (AmbiguousName, UnknownName) as error:
            return isinstance(error, AmbiguousName)
        return True

    def _item(self, annotations: Annotations, name: str) -> Operand:
        item = annotations.number(name)
        members = annotations.concepts_of(item).tolist()
        if self.detailed:
            return details.Detailed(members, details.of_items(annotations, np.array([item])), whole=True)
        return members

    def _ids(self, wanted: int) -> Mapping[str, int]:
        """The dictionary of ids, if it exists already or this many lookups repay building it."""
        ids = self.setting.ontology.names.ids
        return ids.positions if wanted > 32 or "positions" in vars(ids) else {}

    def _named(self, name: str, lenient: bool) -> Operand:
        """An exact id or gene symbol comes before any label, and a concept's label before an item's."""
        ontology, annotations = self.setting.ontology, self.setting.annotations
        if found := ontology.names.ids.find(name):
            return found[0]
        if annotations is not None and annotations.find(name, exact=True):
            if ":" not in name and len(concepts := ontology.names.find(name)) == 1:
                _notes.warning("%s is taken as the item, not the concept %s.", name, ontology.names.show(concepts[0]))
            return self._item(annotations, name)
        if senses := ontology.bare_senses(name):
            return ontology.word(name) if Word in self.takes else tuple(senses)
        if ontology.names.find(name):
            return ontology.names.one(name)
        if annotations is not None and annotations.find(name):
            return self._item(annotations, name)
        if lenient:
            raise UnknownName(name)
        hint = (
            ""
            if annotations is None
            else f" Nor has an item of that name any annotations. {annotations.suggestions(name)}"
        )
        raise UnknownName(f"{ontology.names.unknown(name)}{hint}".strip())

    def name(self, thing: Any, operand: Operand | None) -> tuple[str, str]:
        """The id and label under which something appears in a result."""
        names, annotations = self.setting.ontology.names, self.setting.annotations
        if isinstance(operand, int):
            return names.ids[operand], names.labels[operand]
        if isinstance(thing, str) and isinstance(operand, list) and annotations is not None:
            item = annotations.number(thing)
            return annotations.rows.ids[item], annotations.rows.labels[item]
        if isinstance(thing, Word | Concept):
            return thing.text if isinstance(thing, Word) else thing.id, ""
        if isinstance(thing, Iterable) and not isinstance(thing, str | Text | Frame):
            return "|".join(self.name(member, None)[0] for member in as_list(thing)), ""
        return str(thing), ""

    def detailed_batch(self, operands: Sequence[Operand]) -> Batch:
        """With frequencies and excluded findings, if the scorer wants them."""
        batch = self.batch(operands)
        return details.attached(batch, operands) if self.detailed else batch

    def batch(self, operands: Sequence[Operand]) -> Batch:
        for level, kind in ((SETS, list), (WORDS, tuple)):
            if any(isinstance(operand, kind) for operand in operands):
                return self._groups(level, [each if isinstance(each, kind) else [each] for each in operands])
        if all(isinstance(operand, int) for operand in operands):
            return np.array(operands, np.int32)
        return np.fromiter(operands, object, len(operands))

    def _groups(self, level: int, groups: Sequence[Sequence[Operand]]) -> Groups:
        members = [member for group in groups for member in group]
        starts = np.cumsum([0, *map(len, groups)])
        if set(map(type, members)) == {int}:
            rows = Ragged(starts, np.array(members, np.int32))
            return Groups.of_concepts(level, rows, self.setting.ontology.hierarchy.place)
        position: dict[Operand, int] = {}
        positions = [position.setdefault(member, len(position)) for member in members]
        return Groups(level, Ragged(starts, np.array(positions, np.int32)), self.batch(list(position)))
