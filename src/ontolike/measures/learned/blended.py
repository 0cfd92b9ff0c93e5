"""Score with a saved blend: weighted features, and terms for particular concepts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from ontolike.errors import FileError, listing
from ontolike.kernels.arrays import Array
from ontolike.measures.learned.features import Features, bent
from ontolike.measures.learned.saved import Layer, Name, Saved
from ontolike.measures.learned.things import Aligned, Crossed, Meeting, Things
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.ontology import Ontology
from ontolike.model.words import Word
from ontolike.readers.rated import Rated, find_rated

if TYPE_CHECKING:
    from ontolike.measures.learned.posterior import Pairs
    from ontolike.measures.learned.traits import Term

_SHARPNESS = 10


def squashed(scores: Array) -> Array:
    """Nearly unchanged within 0 to 1, and never outside. Clipping would tie all the closest neighbours."""
    sharp = _SHARPNESS * np.clip(scores, -8, 9, dtype=float)
    return np.log1p((1 - np.exp(-_SHARPNESS)) / (np.exp(-sharp) + np.exp(-_SHARPNESS))) / _SHARPNESS


def surviving(ontology: Ontology, names: Sequence[Name], pairs: Array) -> tuple[list[Rated], Array, Array]:
    """The things that this ontology still has, the pairs of those, and which of the given pairs they are."""
    used, at = np.unique(pairs, return_inverse=True)
    found = [find_rated(ontology, *names[position]) for position in used.tolist()]
    present = np.array([thing is not None for thing in found], bool)
    ends = at.reshape(-1, 2)
    kept = present[ends[:, 0]] & present[ends[:, 1]]
    return [thing for thing in found if thing is not None], (np.cumsum(present) - 1)[ends[kept]], kept


class Blended(Scorer):
    takes = (Word,)  # weighing all the senses agrees with people far better than taking the best
    tile_cells = 1 << 17

    def __init__(self, ontology: Ontology, saved: Saved, known: Sequence[tuple[Layer, Term | None]] = ()) -> None:
        """`known` has the terms of any layers that were built already."""
        self.ontology, self.saved, self._known = ontology, saved, {id(layer): term for layer, term in known}
        self.features = Features.of(ontology, saved.measures, saved.embedding)
        names, kinds = self.features.names, self.features.kinds
        if unknown := {name for of_kind in saved.weights.values() for name in of_kind} - set(names):
            raise FileError(f"The model uses the unknown features {listing(sorted(unknown))}. Upgrade ontolike.")
        listed = [[saved.weights.get(kind, {}).get(name, [0, 0]) for name in names] for kind in kinds]
        self.weights = np.array(listed, float).transpose(0, 2, 1)  # by kind, form and feature, as in a table of them

    @cached_property
    def layers(self) -> list[tuple[Layer, Term | None]]:
        known = self._known
        return [(layer, known[id(layer)] if id(layer) in known else self._term(layer)) for layer in self.saved.layers]

    def against(self, columns: Units) -> Tiler:
        prepared = self.features.things(columns)

        def tile(rows: Units, out: Array) -> None:
            out[:] = self._scores(Crossed(Things(self.ontology, rows, self.saved.embedding), prepared))

        return tile

    def pairs(self, left: Units, right: Units) -> Array:
        return self._scores(self._aligned(left, right)) if len(left) else np.zeros(0)

    def unsquashed(self, pairs: Pairs) -> Array:
        terms = sum(term.of_pairs(pairs.things, pairs.ends) for _, term in self.layers if term)
        return pairs.table @ self.weights.ravel() + self.saved.bias + terms

    def explain(self, a: Units, b: Units) -> dict[str, Any]:
        meeting = self._aligned(a, b)
        if np.equal(*meeting.sides(lambda things: things.keys)).all():
            return {"note": "A thing with itself scores 1."}
        adds: dict[str, float] = defaultdict(float)
        shown: dict[str, float] = {}
        weights = np.array([1, *(share[0] for share in self.features.shares(meeting))]) @ self.weights.swapaxes(0, 1)
        for name, own, values in zip(self.features.names, weights.T, self.features.values(meeting), strict=True):
            group = name.partition("/")[0]
            adds[group] += float(own @ [values[0], bent(values[0])])
            shown.setdefault(group, float(values[0]))
        why: dict[str, Any] = {"base": self.saved.bias + adds.pop("constant")}
        largest = sorted(filter(adds.get, adds), key=lambda group: -abs(adds[group]))
        why["features"] = [{"feature": group, "value": shown[group], "adds": adds[group]} for group in largest]
        why["ratings_of_like_pairs"] = sum((float(term.values(meeting)[0]) for _, term in self.layers if term), 0.0)
        return why | {"sum": why["base"] + sum(adds.values()) + why["ratings_of_like_pairs"]}

    def _aligned(self, left: Units, right: Units) -> Aligned:
        both = np.concatenate([left, right])
        if both.dtype == object:
            position: dict[Rated, int] = {}
            at = np.array([position.setdefault(thing, len(position)) for thing in both.tolist()])
            things: Any = list(position)
        else:
            things, at = np.unique(both, return_inverse=True)
        return Aligned(Things(self.ontology, things, self.saved.embedding), at[: len(left)], at[len(left) :])

    def _scores(self, meeting: Meeting) -> Array:
        same = np.equal(*meeting.sides(lambda things: things.keys))
        shares = [np.ones(1), *self.features.shares(meeting)]
        sums = {kind: np.zeros(same.shape) for kind, share in enumerate(shares) if share.any()}
        # Between concepts the best, usual and mean scores are one array, which is weighed once.
        numbered = enumerate(self.features.values(meeting))
        for _, run in groupby(numbered, key=lambda each: id(each[1])):
            places, (values, *_) = zip(*run, strict=True)
            weights = self.weights[:, :, places].sum(axis=2).tolist()
            if values.any():
                curved = bent(values)
                for kind, total in sums.items():
                    total += weights[kind][0] * values + weights[kind][1] * curved
        scores: Any = self.saved.bias + sum(shares[kind] * each for kind, each in sums.items())
        for _, term in self.layers:
            scores += term.values(meeting) if term else 0
        return np.where(same, 1.0, squashed(scores).clip(0, 1))

    def _term(self, layer: Layer) -> Term | None:
        from ontolike.measures.learned.traits import Anchors, Term

        found, pairs, kept = surviving(self.ontology, layer.things, np.array(layer.pairs, np.intp))
        if not len(pairs):
            return None
        anchors = Anchors(Things(self.ontology, found, self.saved.embedding), np.arange(len(found)))
        return Term(anchors, pairs, np.array(layer.amounts)[kept])
