"""Why two things score as they do."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures.batches import WORDS, Batch, Groups, lifted, take
from ontolike.measures.tiles import Columns, Engine
from ontolike.model.ontology import Ontology


class Figures(dict[str, Any]):
    """Strings, numbers, and lists and dicts of them. A key is an attribute too."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(name)

    def to_dict(self) -> dict[str, Any]:
        return finite(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=2)


class Explanation(Figures):
    """It prints as an outline."""

    def __repr__(self) -> str:
        return "\n".join(_outline(self, ""))

    def _repr_html_(self) -> str:
        """Without this a notebook would show a plain dict."""
        from html import escape

        return f"<pre>{escape(repr(self))}</pre>"


def reasons(engine: Engine, ontology: Ontology, a: Batch, b: Batch) -> dict[str, Any]:
    """The scorer's reasons for two concepts, the best senses of two words, or the best matches of two sets."""
    top = engine.grouping(a, b)
    if top is None:
        return engine.scorer.explain(engine.units(a), engine.units(b))
    left, right = (take(groups.of, groups.members.items) for groups in (lifted(a, top), lifted(b, top)))
    scores = np.empty((len(left), len(right)), np.float32)
    Columns(engine, right).fill(left, scores)
    names = _names(ontology, left), _names(ontology, right)
    # Of equally close members, a concept's best match is itself.
    closeness = engine.closeness(scores.astype(float)) + 1e-12 * np.equal.outer(*map(np.array, names))

    def match(i: int, j: int) -> dict[str, Any]:
        return reasons(engine, ontology, take(left, slice(i, i + 1)), take(right, slice(j, j + 1)))

    if top == WORDS:
        i, j = map(int, np.unravel_index(np.argmax(closeness), closeness.shape))
        return {"sense_a": names[0][i], "sense_b": names[1][j], **match(i, j)}

    def matches(cells: Iterator[tuple[int, int]], own: int) -> list[dict[str, Any]]:
        rows = [
            {"concept": names[own][cell[own]], "match": names[1 - own][cell[1 - own]], "score": short(scores[cell])}
            | {key: value for key, value in match(*cell).items() if key == "ancestor"}
            for cell in cells
        ]
        return sorted(rows, key=lambda row: row["score"], reverse=not engine.distance)

    return {
        "matches_a": matches(enumerate(closeness.argmax(axis=1).tolist()), 0),
        "matches_b": matches(((i, j) for j, i in enumerate(closeness.argmax(axis=0).tolist())), 1),
    }


def short(score: Array) -> float:
    """A single-precision number without the digits that widening would invent."""
    return float(str(score))


def _names(ontology: Ontology, batch: Batch) -> list[str]:
    if isinstance(batch, Groups):
        inner = _names(ontology, batch.of)
        return [" or ".join(inner[member] for member in batch.members[row]) for row in range(len(batch))]
    return [ontology.names.show(unit) if isinstance(unit, int) else str(unit) for unit in batch.tolist()]


def finite(value: Any) -> Any:
    """Without NumPy's types, and with None for NaN and infinity, none of which JSON can hold."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _outline(entries: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in entries.items():
        if isinstance(value, Mapping) and any(isinstance(each, Mapping | list) for each in value.values()):
            yield f"{indent}{key}:"
            yield from _outline(value, indent + "  ")
        elif isinstance(value, list) and any(isinstance(each, Mapping) for each in value):
            yield f"{indent}{key}:"
            yield from (f"{indent}  - {_inline(each)}" for each in value)
        else:
            yield f"{indent}{key}: {_inline(value, ' > ' if key.startswith('path') else ', ')}"


def _inline(value: Any, separator: str = ", ") -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{key} {_inline(each)}" for key, each in value.items())
    if isinstance(value, list | tuple):
        return separator.join(map(_inline, value)) or "none"
    return f"{value:.6g}" if isinstance(value, float) else str(value)
