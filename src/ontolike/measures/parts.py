"""Frames as bags of parts, a part being a property with one value. `vector` and `edit` compare these."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.overlap import Fold
from ontolike.measures.derived import parts_of
from ontolike.measures.formula import Formula
from ontolike.measures.overlaps import Amount, Overlap
from ontolike.measures.scorer import Units
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.readers.kept import kept

MOST_SHOWN = 30


class Counted(NamedTuple):
    part: str
    a: float
    b: float


class Parts(Formula):
    """`function` takes the fold as `shared`, and each side's sum of counts to the `power` as `size_a` and `size_b`."""

    def __init__(
        self,
        ontology: Ontology,
        function: Callable[..., Any],
        fold: Fold,
        power: int,
        reasons: Callable[[list[Counted]], dict[str, Any]],
    ) -> None:
        table = kept(ontology, "parts", lambda: ontology.frames.counted(np.arange(len(ontology))))
        self.width, self.reasons = len(ontology.frames.keys), reasons
        overlap = Overlap(fold, table, self.width, str, self._encode)

        def sizes(rows: Ragged) -> Array:
            return rows.reduce(np.add, rows.values.astype(float) ** power, 0)

        size = Amount(kept(ontology, f"parts {power}", lambda: sizes(table)), lambda units: sizes(overlap.rows(units)))
        super().__init__(ontology, function, {"shared": overlap}, {"size": size}, takes=(Frame,))

    def explain(self, a: Units, b: Units) -> dict[str, Any]:
        first, second = self._shown(a.tolist()[0]), self._shown(b.tolist()[0])
        counts = [
            Counted(name, first.get(key, ("", 0))[1], second.get(key, ("", 0))[1])
            for key, (name, _) in (second | first).items()
        ]
        return {"values": super().explain(a, b)["values"], **self.reasons(sorted(counts))}

    def _encode(self, query: Frame) -> tuple[Array, Array]:
        parts = sorted(parts_of(self.ontology, query), key=lambda part: (part.part < 0, part.part))
        numbers = [self.width if part.part < 0 else part.part for part in parts]
        return np.array(numbers, np.int32), np.array([part.count for part in parts])

    def _shown(self, unit: int | Frame) -> dict[object, tuple[str, float]]:
        """Each part under a key that equal parts share, with its name and count."""
        frames, facts = self.ontology.frames, self.ontology.facts
        if isinstance(unit, Frame):
            return {
                part.part if part.part >= 0 else part.identity: (f"{part.name} {part.text}", part.count)
                for part in parts_of(self.ontology, unit)
            }
        return {
            int(frames.part[row]): (
                f"{facts.property_label(facts.property[row])} {frames.value(row, unit)}",
                float(frames.counts[row]),
            )
            for row in frames.parts(np.array([unit])).items.tolist()
        }


def shared_and_differing(counts: list[Counted]) -> dict[str, Any]:
    return {
        **some("shared", [each._asdict() for each in counts if each.a and each.b]),
        **some("only_a", [{"part": each.part, "count": each.a} for each in counts if not each.b]),
        **some("only_b", [{"part": each.part, "count": each.b} for each in counts if not each.a]),
    }


def edit_script(counts: list[Counted], insert: float, delete: float, replace: float) -> dict[str, Any]:
    """Every replacement costs the same, so parts of one property are paired first, which reads best."""
    surplus = {each.part: each.a - each.b for each in counts if each.a > each.b}
    lacking = {each.part: each.b - each.a for each in counts if each.b > each.a}
    script: list[dict[str, Any]] = []
    for alike in (True, False):
        for old in list(surplus):
            for new in [part for part in lacking if not alike or part.split()[0] == old.split()[0]]:
                if times := min(surplus[old], lacking[new]):
                    script.append({"replace": old, "with": new, "times": times, "cost": times * replace})
                    surplus[old] -= times
                    lacking[new] -= times
    for step, parts, cost in (("delete", surplus, delete), ("insert", lacking, insert)):
        script += [{step: part, "times": times, "cost": times * cost} for part, times in parts.items() if times]
    unchanged = [{"part": each.part, "count": min(each.a, each.b)} for each in counts if each.a and each.b]
    return {"cost": sum(step["cost"] for step in script), "script": script, **some("kept", unchanged)}


def some(name: str, entries: list[Any]) -> dict[str, Any]:
    """The first entries of a list, and the number of all where that is more."""
    return {name: entries[:MOST_SHOWN]} | ({f"{name}_count": len(entries)} if len(entries) > MOST_SHOWN else {})
