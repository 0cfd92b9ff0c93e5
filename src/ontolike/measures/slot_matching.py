"""Score frames property by property: the scorer behind `frame` and `soft_frame`."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from ontolike.errors import listing
from ontolike.kernels.arrays import Array
from ontolike.kernels.compiling import plain
from ontolike.kernels.matching import best_match_average, coverage, frame_pairs
from ontolike.measures.derived import parts_of
from ontolike.measures.overlaps import identities
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.model.slots import Slots
from ontolike.readers.kept import kept

_MOST_REMEMBERED = 1 << 18  # pairs of slots


class SlotMatching(Scorer):
    """With `ic` it is the soft measure, and otherwise the published one with its `tolerance`."""

    takes = (Frame,)
    tile_cells = 1 << 19  # the more rows a call has, the more pairs of slots it meets again

    def __init__(self, ontology: Ontology, *, tolerance: float = 0.0, ic: Array | None = None) -> None:
        self.ontology, self.tolerance, self.soft = ontology, float(tolerance), ic is not None
        self.ic = np.zeros(0) if ic is None else ic.astype(float)
        self.slots = kept(ontology, "slots", lambda: Slots.of(ontology))

    def against(self, columns: Units) -> Tiler:
        _, (frames,) = self._frames(columns)
        right, column = np.unique(frames, return_inverse=True)
        column_keys = identities(columns)

        def tile(rows: Units, out: Array) -> None:
            slots, (_, frames) = self._frames(columns, rows)
            left, row = np.unique(frames, return_inverse=True)
            scores = self._scores(slots, np.repeat(left, len(right)), np.tile(right, len(left)))
            np.take(scores.reshape(len(left), -1).astype(np.float32)[row], column, axis=1, out=out)
            out[identities(rows)[:, None] == column_keys] = 1

        return tile

    def pairs(self, left: Units, right: Units) -> Array:
        slots, frames = self._frames(left, right)
        return np.where(identities(left) == identities(right), 1.0, self._scores(slots, *frames))

    def explain(self, a: Units, b: Units) -> dict[str, Any]:
        slots, frames = self._frames(a, b)
        first, second = (
            {int(slots.property[slot]): slot for slot in slots.frames[each[0]].tolist()} for each in frames
        )
        if not (first and second):
            return {"note": "Nothing is known to be shared: a frame is empty."}
        values, above, (numbers, *words) = (tuple(map(plain, arrays)) for arrays in self._table(slots))
        table, marks = (values, above, numbers, tuple(words)), np.zeros(slots.concepts + len(slots.numbers)).data
        if self.soft:
            sides = {"a": (first, second), "b": (second, first)}
            credits = {side: self._credits(slots, table, marks, *both) for side, both in sides.items()}
            found = {
                f"{side}_covered": sum(row["weight"] * row["credit"] for row in rows) for side, rows in credits.items()
            }
            return {"values": found, **{f"properties_{side}": rows for side, rows in credits.items()}}
        rows: list[dict[str, Any]] = [
            {
                "property": self._name(slots, name),
                "score": best_match_average(
                    table, marks, slot, second[name], bool(slots.relative[name]), self.tolerance
                ),
                "a": self._values(slots, slot),
                "b": self._values(slots, second[name]),
            }
            for name, slot in first.items()
            if name in second
        ]
        matched = [row["score"] for row in rows if row["score"] > 0]
        return {
            "values": {"P": len(rows) / len(first | second), "V": sum(matched) / max(1, len(matched))},
            "properties": sorted(rows, key=lambda row: row["score"]),
            "only_a": [self._name(slots, name) for name in first if name not in second],
            "only_b": [self._name(slots, name) for name in second if name not in first],
        }

    def _credits(
        self, slots: Slots, table: Any, marks: Any, own: dict[int, int], other: dict[int, int]
    ) -> list[dict[str, Any]]:
        """Each property's share of the frame's weight, and the credit that its best counterpart gives."""
        weight, rows = self._weights(slots), []
        total = weight[list(own.values())].sum()
        for name, slot in sorted(own.items(), key=lambda entry: -weight[entry[1]]):
            kinship = slots.kin.values[slots.kin.starts[name] : slots.kin.starts[name + 1]].tolist()
            offers = [
                (share * coverage(table, marks, slot, other[kin], bool(slots.relative[name])), kin)
                for kin, share in zip(slots.kin[name].tolist(), kinship, strict=True)
                if kin in other
            ]
            credit, kin = max(offers, default=(0.0, -1))
            row = {"property": self._name(slots, name), "weight": float(weight[slot] / total), "credit": credit}
            match = {"match": f"{self._name(slots, kin)} {self._values(slots, other[kin])}"} if offers else {}
            rows.append(row | {"values": self._values(slots, slot)} | match)
        return rows

    def _name(self, slots: Slots, property: int) -> str:
        facts = self.ontology.facts
        return facts.property_label(property) if property < len(facts.properties) else slots.properties[property]

    def _values(self, slots: Slots, slot: int) -> str:
        show, count = self.ontology.names.show, slots.concepts
        return listing(
            (show(each) if each < count else slots.shown[each - count] for each in slots.values[slot].tolist()), 6
        )

    def _frames(self, *sides: Units) -> tuple[Slots, list[Array]]:
        """The frame of each unit of each side, in a table that has the queries among them too, in their order."""
        listed = [unit for side in sides if side.dtype == object for unit in side]
        queries = {unit: None for unit in listed if isinstance(unit, Frame)}
        frame_of = self.slots.frame_of
        if not queries:
            return self.slots, [frame_of[side.astype(np.int32, copy=False)] for side in sides]
        number = {query: len(self.slots.frames) + i for i, query in enumerate(queries)}
        frames = [
            np.array([number[unit] if unit in number else frame_of[unit] for unit in side], np.int32)
            if side.dtype == object
            else frame_of[side]
            for side in sides
        ]
        return self.slots.with_queries(self.ontology, [parts_of(self.ontology, query) for query in queries]), frames

    def _table(self, slots: Slots) -> tuple[tuple[Any, ...], ...]:
        values, above, words = slots.values, self.ontology.hierarchy.ancestors, slots.words
        # Python cannot view an array without rows as a table.
        numbers = slots.numbers if len(slots.numbers) else np.zeros((1, slots.numbers.shape[1]))
        return (
            (values.starts, values.items, values.values, slots.rarity),
            (above.starts, above.items, above.values, self.ic),
            (numbers, words.starts, words.items),
        )

    def _weights(self, slots: Slots) -> Array:
        return self._own_weights if slots is self.slots else _slot_weights(slots)

    @cached_property
    def _own_weights(self) -> Array:
        return _slot_weights(self.slots)

    def _scores(self, slots: Slots, left: Array, right: Array) -> Array:
        frames, kin, out = slots.frames, slots.kin, np.empty(len(left))
        met = int(frames.sizes[left].sum() + frames.sizes[right].sum())
        remembered = min(_MOST_REMEMBERED, 1 << met.bit_length())
        frame_pairs(self.soft).run(
            (met * 2.3e-7 + min(met, len(slots.values.items)) * 3e-6) * (1 + self.soft) + len(left) * 1e-6,
            *(left, right, frames.starts, frames.items, slots.property, self._weights(slots), slots.relative),
            *(kin.starts, kin.items, kin.values),
            *(array for arrays in self._table(slots) for array in arrays),
            self.tolerance,
            np.zeros(slots.concepts + len(slots.numbers)),
            np.full(len(slots.properties), -1, np.int32),
            np.full(remembered, -1, np.int64),
            np.empty(remembered),
            out,
        )
        return out


def _slot_weights(slots: Slots) -> Array:
    return slots.values.reduce(np.add, slots.rarity * slots.values.values, 0)
