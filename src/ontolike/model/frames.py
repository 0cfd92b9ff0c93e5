"""Frames: what each concept declares and what it inherits, as arrays for the measures and as records for people."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ontolike.errors import UnknownName, listing
from ontolike.kernels.arrays import Array, Ragged, batches, firsts, offsets
from ontolike.model.facts import FACETS, INV, NEAREST, NEVER, NOT, relation_key

if TYPE_CHECKING:
    from ontolike.model.ontology import Ontology


class Frames:
    """The frames of one ontology, worked out for the concepts that are asked about.

    A value is numbered as its concept, or from len(ontology) up as the first literal that equals it.
    A part is a distinct pair of a property and a value; parts are numbered by property, then value.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.facts = ontology, ontology.facts
        facts, count = self.facts, len(ontology)
        self.literal_of: dict[str, int] = {}  # the number of the value that has each key
        same = [self.literal_of.setdefault(key, count + i) for i, key in enumerate(facts.literals.key.all)]
        # The spare last entry serves rows with neither a target nor a literal, which only block inheritance.
        value = np.where(facts.target >= 0, facts.target, np.array([*same, -1], np.int32)[facts.literal])
        self._is_value = value >= 0
        self.keys, part = np.unique(facts.property.astype(np.int64) << 32 | value + 1, return_inverse=True)
        self.part = part.astype(np.int32)  # of each row of the facts
        self.value_of = self.keys.astype(np.int32) - 1
        self.counts = np.where(facts.count > 0, facts.count, 1).astype(np.float32)  # of each row
        local = (facts.inheritance == NEVER) | (facts.facet == INV)
        self._local, self._passed_on = (self._by_concept(np.flatnonzero(rows)) for rows in (local, ~local))

    def rows(self, concepts: Array) -> Ragged:
        """For each concept, the rows of the facts that hold for it, in every facet; their values are distances."""
        return self._in_batches(concepts, distinct_parts=False)

    def parts(self, concepts: Array) -> Ragged:
        """For each concept one row of the facts for each part that it has, by rising part. Exclusions are no parts."""
        return self._in_batches(concepts, distinct_parts=True)

    def counted(self, concepts: Array) -> Ragged:
        """For each concept its parts, rising, with their counts as values."""
        rows = self.parts(concepts)
        return Ragged(rows.starts, self.part[rows.items], self.counts[rows.items])

    @cached_property
    def is_relative(self) -> Array:
        """For each property, whether it is declared to range over 0 to 1."""
        facts, literals = self.facts, self.facts.literals
        relative = np.zeros(len(facts.properties), bool)
        unit_range = np.append((literals.low == 0) & (literals.high == 1), False)[facts.literal]
        declaring = unit_range & np.isin(facts.property, facts.find_property("range") or []) & (facts.facet != NOT)
        if declaring.any():
            described = np.flatnonzero(self.property_concepts >= 0)
            rows = self.rows(self.property_concepts[described])
            relative[described] = rows.reduce(np.logical_or, declaring[rows.items], False)
        return relative

    @cached_property
    def property_concepts(self) -> Array:
        """For each property the concept that describes it, as in OntoSem, or -1."""
        found = (self.ontology.names.ids.find(name) for name in self.facts.properties)
        return np.array([rows[0] if rows else -1 for rows in found], np.int32)

    def kind(self, property: int, low: float, high: float, unit: str) -> str:
        """Of a literal with these ends, as a value of this property."""
        if np.isnan(low):
            return "text"
        if low < high:
            return "range"
        return "relative" if 0 <= low <= 1 and not unit and self.is_relative[property] else "number"

    def frame(self, concept: int) -> ConceptFrame:
        rows = self.rows(np.array([concept], np.int32))
        nearest_first = rows.items[np.lexsort((rows.items, rows.values))].tolist()
        worst_first = rows.items[np.lexsort((-rows.items, self.counts[rows.items], -rows.values))].tolist()
        kept = set({(self.part[row], self.facts.facet[row]): row for row in worst_first}.values())
        by_property: dict[str, list[Value]] = {}
        for row in filter(kept.__contains__, nearest_first):
            name = self.facts.properties[self.facts.property[row]]
            by_property.setdefault(name, []).append(self.value(row, concept))
        aliases = {relation_key(name): id for id, name in self.facts.property_names}
        return ConceptFrame({name: tuple(values) for name, values in by_property.items()}, aliases)

    def value(self, row: int, holder: int) -> Value:
        facts, names = self.facts, self.ontology.names
        source, target, literal = int(facts.concept[row]), int(facts.target[row]), int(facts.literal[row])
        about: dict[str, Any] = {
            "facet": FACETS[facts.facet[row]],
            "count": float(facts.count[row]) if facts.count[row] > 0 else None,
            "inherited_from": None if source == holder else names.ids[source],
        }
        if target >= 0:
            return Value("concept", names.ids[target], label=names.labels[target] or None, **about)
        low, high = float(facts.literals.low[literal]), float(facts.literals.high[literal])
        unit = facts.literals.unit[literal]
        kind = self.kind(facts.property[row], low, high, unit)
        value = facts.text[row] if kind == "text" else (low, high) if kind == "range" else low
        return Value(kind, value, unit=unit or None, **about)

    def _by_concept(self, rows: Array) -> Ragged:
        sizes = np.bincount(self.facts.concept[rows], minlength=len(self.ontology))
        return Ragged(offsets(sizes), rows.astype(np.int32))

    def _in_batches(self, concepts: Array, *, distinct_parts: bool) -> Ragged:
        ancestors = self.ontology.is_a_hierarchy.ancestors
        sizes, items, distances = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
        for some in batches(ancestors.starts[concepts + 1] - ancestors.starts[concepts], 1 << 20):
            above = ancestors.take(concepts[some])
            for batch in batches(above.reduce(np.add, self._passed_on.sizes[above.items], 0), 1 << 18):
                owner, row, distance = self._holding(concepts[some][batch], above.take(batch), distinct_parts)
                sizes.append(np.bincount(owner, minlength=batch.stop - batch.start))
                items.append(row)
                distances.append(distance)
        return Ragged(offsets(np.concatenate(sizes)), np.concatenate(items), np.concatenate(distances))

    def _holding(self, concepts: Array, above: Ragged, distinct_parts: bool) -> tuple[Array, Array, Array]:
        """The position of a concept, a row that holds for it and that row's distance, by position and part."""
        facts = self.facts
        offered, own = self._passed_on.take(above.items), self._local.take(concepts)
        owner = np.concatenate([np.repeat(above.owners(), offered.sizes), own.owners()]).astype(np.int64)
        distance = np.concatenate([np.repeat(above.values, offered.sizes), 0 * own.items], dtype=np.int32)
        row = np.concatenate([offered.items, own.items])

        kept = self._is_value[row]
        if (overriding := facts.inheritance[row] == NEAREST).any():
            slot = owner << 32 | facts.property[row] * len(FACETS) + facts.facet[row]
            kept &= distance <= _nearest(slot, distance, overriding)
        owner, row, distance = owner[kept], row[kept], distance[kept]
        held = owner << 32 | self.part[row]
        if (excluding := facts.facet[row] == NOT).any():
            # An exclusion removes the value unless a nearer concept asserts it, which in turn voids the exclusion.
            asserted, excluded = _nearest(held, distance, ~excluding), _nearest(held, distance, excluding)
            kept = np.where(excluding, (distance <= asserted) & (not distinct_parts), distance < excluded)
            held, row, distance = held[kept], row[kept], distance[kept]
        order = np.argsort(held, kind="stable")
        if distinct_parts and not (first := firsts(held[order])).all():
            # Of the rows that give one part, the nearest counts, and of those the one with the highest count.
            repeated = np.flatnonzero(~first | ~np.append(first[1:], True))
            among = order[repeated]
            order[repeated] = among[np.lexsort((-self.counts[row[among]], distance[among], held[among]))]
            order = order[first]
        return held[order] >> 32, row[order], distance[order]


def _nearest(keys: Array, distance: Array, among: Array) -> Array:
    """For each entry, the least distance of the entries in `among` that have its key."""
    order = np.argsort(keys, kind="stable")
    first = firsts(keys[order])
    nearest = np.empty_like(distance)
    if len(keys):
        least = np.minimum.reduceat(np.where(among, distance, np.iinfo(np.int32).max)[order], np.flatnonzero(first))
        nearest[order] = least[np.cumsum(first) - 1]
    return nearest


@dataclass(frozen=True)
class Value:
    kind: str  # concept, text, number, relative or range
    value: str | float | tuple[float, float]  # an id, a text, a number, or the ends of a range
    facet: str = FACETS[0]
    count: float | None = None
    unit: str | None = None
    label: str | None = None  # of a concept
    inherited_from: str | None = None

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return f"{self.label} ({self.value})" if self.label not in (None, self.value) else self.value
        low, high = self.value if isinstance(self.value, tuple) else (self.value, self.value)
        shown = f"{low:.12g}" if low == high else f"{low:.12g} to {high:.12g}"
        if np.isinf(low) or np.isinf(high):
            shown = f">= {low:.12g}" if np.isinf(high) else f"<= {high:.12g}"
        return f"{shown} {self.unit}" if self.unit else shown


class ConceptFrame(Mapping[str, tuple[Value, ...]]):
    """Each property with its values, a concept's own first. A property answers to any spelling and to its label."""

    def __init__(self, values: dict[str, tuple[Value, ...]], aliases: dict[str, str]) -> None:
        self._values = values
        self._aliases = {**aliases, **{relation_key(name): name for name in values}}

    def __getitem__(self, name: str) -> tuple[Value, ...]:
        found = self._values.get(name) or self._values.get(self._aliases.get(relation_key(str(name)), ""))
        if found is None:
            raise UnknownName(f"This frame has no property {name!r}. It has: {listing(self, 30) or 'none'}.")
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        def shown(value: Value) -> str:
            facet = "" if value.facet == FACETS[0] else f"[{value.facet}] "
            count = f" x{value.count:g}" if value.count else ""
            return f"{facet}{value}{count}" + (f" from {value.inherited_from}" if value.inherited_from else "")

        return "\n".join(f"{name}: {', '.join(map(shown, values))}" for name, values in self.items()) or "(empty frame)"
