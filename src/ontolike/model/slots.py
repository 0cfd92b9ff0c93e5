"""All frames of an ontology as slots: a slot is a property with its set of values.

Inheritance makes most slots, and many whole frames, the same for many concepts. Each is kept once, and so is
compared once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, Stored, firsts, offsets, scrambled
from ontolike.model.facts import relation_key
from ontolike.model.literals import Literals
from ontolike.model.ontology import Ontology
from ontolike.model.query_parts import QueryPart
from ontolike.model.terms import Vocabulary
from ontolike.model.texts import Texts

_LEAST_KINSHIP = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class Slots(Stored):
    """A value is numbered as its concept, or from `concepts` up as its literal."""

    concepts: int
    frame_of: Array  # of each concept
    frames: Ragged  # the slots of each distinct frame
    property: Array  # of each slot
    values: Ragged  # of each slot, with their counts
    rarity: Array  # beside the values: ln((concepts + 1) / concepts that have this part)
    properties: tuple[str, ...]
    relative: Array  # of each property
    kin: Ragged  # of each property, itself and those related to it, with falling weights
    shown: Texts  # of each literal
    numbers: Array  # of each literal a row, as kernels.values names its columns
    words: Ragged  # of each literal, rising
    stems: Texts
    dimensions: Texts

    @classmethod
    def of(cls, ontology: Ontology) -> Slots:
        frames, facts, count = ontology.frames, ontology.facts, len(ontology)
        held = frames.parts(np.arange(count))
        value = np.where(facts.target >= 0, facts.target, count + facts.literal).astype(np.int32)
        rarity = np.log((count + 1) / np.maximum(np.bincount(frames.part[held.items], minlength=len(frames.keys)), 1))

        opens = firsts(facts.property[held.items])
        opens[held.starts[:-1][held.sizes > 0]] = True
        begins = np.flatnonzero(opens)
        every_slot = Ragged(np.append(begins, len(opens)), held.items)
        of_row = scrambled(scrambled(facts.property.astype(np.int64) << 32 | value) + frames.counts.view(np.uint32))
        slot_of, slots = _distinct(every_slot, of_row)
        every_frame = Ragged(np.searchsorted(begins, held.starts), slot_of)
        frame_of, distinct_frames = _distinct(every_frame, scrambled(np.arange(len(slots))))

        written = np.zeros(len(facts.literals), np.int64)
        written[facts.literal[facts.literal >= 0]] = np.flatnonzero(facts.literal >= 0)
        rows = slots.items
        without_literals = cls(
            concepts=count,
            frame_of=frame_of,
            frames=distinct_frames,
            property=facts.property[rows[slots.starts[:-1]]],
            values=Ragged(slots.starts, value[rows], frames.counts[rows].astype(float)),
            rarity=rarity[frames.part[rows]],
            properties=facts.properties,
            relative=frames.is_relative,
            kin=_kin(ontology),
            shown=Texts.of([]),
            numbers=np.zeros((0, 6)),
            words=Ragged.of([]),
            stems=Texts.of([]),
            dimensions=Texts.of([""]),
        )
        same = [frames.literal_of[key] for key in facts.literals.key.all]
        return without_literals._with_literals(facts.text.take(written), [facts.literals], same)

    def with_queries(self, ontology: Ontology, queries: Sequence[list[QueryPart]]) -> Slots:
        """A copy with a further frame for each query."""
        properties = {relation_key(name): i for i, name in enumerate(self.properties)}
        names, literal_of = list(self.properties), dict(ontology.frames.literal_of)
        texts: list[str] = []
        of_slot: list[int] = []
        literals, same, frames = [], [], []
        slots: list[list[tuple[int, float, float]]] = []
        for parts in queries:
            by_property: dict[int, list[tuple[int, float, float]]] = defaultdict(list)
            for part in parts:
                property, value = part.property, part.concept
                if property < 0 and (property := properties.setdefault(relation_key(part.name), len(names))) == len(
                    names
                ):
                    names.append(part.name)
                if part.literal:
                    value = self.concepts + len(self.numbers) + len(texts)
                    texts.append(part.text)
                    literals.append(part.literal)
                    same.append(literal_of.setdefault(part.literal.key[0], value))
                by_property[property].append((value, part.count, self._rarity(ontology, part)))
            frames.append(len(self.property) + len(slots) + np.arange(len(by_property)))
            of_slot += by_property
            slots += by_property.values()
        value, count, rarity = np.array([entry for slot in slots for entry in slot]).reshape(-1, 3).T
        added = np.arange(len(self.properties), len(names))
        return replace(
            self._with_literals(texts, literals, same),
            frames=self.frames.followed_by(Ragged.of(frames)),
            property=np.append(self.property, np.array(of_slot, np.int32)),
            values=self.values.followed_by(Ragged(offsets(list(map(len, slots))), value.astype(np.int32), count)),
            rarity=np.append(self.rarity, rarity),
            properties=tuple(names),
            relative=np.append(self.relative, np.zeros(len(added), bool)),
            kin=self.kin.followed_by(Ragged.singletons(added).with_values(np.ones(len(added)))),
        )

    def _rarity(self, ontology: Ontology, part: QueryPart) -> float:
        """A part that no concept has is as rare as one that a single concept has."""
        if part.part >= 0:
            value = np.flatnonzero(self.numbers[:, -1] == ontology.frames.value_of[part.part]) + self.concepts
            entries = np.flatnonzero(np.isin(self.values.items, value if part.literal else part.concept))
            slots = np.searchsorted(self.values.starts, entries, side="right") - 1
            for entry in entries[self.property[slots] == part.property][:1]:
                return float(self.rarity[entry])
        return float(np.log(self.concepts + 1))

    def _with_literals(self, texts: list[str], literals: list[Literals], same: list[int]) -> Slots:
        if not texts:
            return self
        dimensions = dict(self.dimensions.positions)
        ends = np.concatenate([np.stack([each.low, each.high, each.scale, each.zero], axis=1) for each in literals])
        dimension = [dimensions.setdefault(name, len(dimensions)) for each in literals for name in each.dimension.all]
        vocabulary = Vocabulary(self.stems.all)
        words = vocabulary.rows(Texts.of(texts))
        units = [unit for each in literals for unit in each.unit.all]
        shown = [text if text.endswith(unit) else f"{text} {unit}" for text, unit in zip(texts, units, strict=True)]
        return replace(
            self,
            shown=Texts.of(self.shown.all + shown),
            numbers=np.concatenate([self.numbers, np.column_stack([ends, dimension, same])]),
            words=self.words.followed_by(Ragged.from_pairs(len(words), words.owners(), words.items)),
            stems=Texts.of(list(vocabulary.number)),
            dimensions=Texts.of(list(dimensions)),
        )


def _kin(ontology: Ontology) -> Ragged:
    """A property and its parent count 1/2 for each other, and the n children of one parent 1 / (n + 1)."""
    facts, names = ontology.facts, ontology.names
    number = {name: i for i, name in enumerate(facts.properties)}
    families = defaultdict(set)
    for child, parent in facts.property_parents:
        families[parent].add(child)
    for name, concept in zip(facts.properties, ontology.frames.property_concepts.tolist(), strict=True):
        for above in ontology.is_a_hierarchy.parents[concept].tolist() if concept >= 0 else []:
            families[names.ids[above]].add(name)
    kin: list[dict[int, float]] = [{} for _ in number]
    for parent, family in families.items():
        children = [number[name] for name in family if name in number]
        pairs = [(child, number[parent], 1 / 2) for child in children if parent in number]
        if (weight := 1 / (len(children) + 1)) >= _LEAST_KINSHIP:
            pairs += [(child, other, weight) for child in children for other in children]
        for one, other, weight in pairs:
            kin[one][other] = kin[other][one] = max(weight, kin[one].get(other, 0))
    rows = [sorted((each | {i: 1.0}).items(), key=lambda entry: (-entry[1], entry[0])) for i, each in enumerate(kin)]
    weights = np.array([weight for row in rows for _, weight in row], float)
    return Ragged.of([[other for other, _ in row] for row in rows]).with_values(weights)


def _distinct(rows: Ragged, bits: Array) -> tuple[Array, Ragged]:
    """Each row's number among the distinct rows, and those. `bits` identify the items."""
    _, first, number = np.unique(rows.reduce(np.add, bits[rows.items], 0), return_index=True, return_inverse=True)
    return number.astype(np.int32), rows.take(first)
