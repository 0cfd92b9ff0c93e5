"""Score with a formula over overlaps and amounts. One plain function serves single calls, pairs and tiles."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.kernels.bounds import Bounds
from ontolike.kernels.compiling import ledger
from ontolike.kernels.overlap import fold_one
from ontolike.measures.overlaps import Amount, Overlap, are_concepts, identities
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.ontology import Ontology

UNIT_INTERVAL = Bounds(low=0.0, high=1.0, unrelated=0.0, same=1.0)
_MOST_SHOWN = 10


class Formula(Scorer):
    """`function` takes overlaps by their names, and amounts by theirs with `_a` or `_b` added.

    It gets floats or arrays that broadcast, and must not change them. Where the first overlap finds nothing shared,
    the score is `bounds.unrelated` whatever the function says.
    """

    def __init__(
        self,
        ontology: Ontology,
        function: Callable[..., Any],
        overlaps: Mapping[str, Overlap],
        amounts: Mapping[str, Amount] | None = None,
        *,
        bounds: Bounds = UNIT_INTERVAL,
        single_precision: bool = False,  # twice as fast in tiles, for a formula that subtracts no close numbers
        takes: tuple[type, ...] = (),
        whole_sets: bool = False,
    ) -> None:
        self.ontology, self.function, self.bounds = ontology, function, bounds
        self.overlaps, self.amounts = dict(overlaps), dict(amounts or {})
        self.takes, self.whole_sets = takes, whole_sets
        self.dtype: type[np.floating] = np.float32 if single_precision else np.float64
        self.empty = next(iter(overlaps.values())).fold.empty
        names = [*self.overlaps, *(f"{name}_{side}" for side in "ab" for name in self.amounts)]
        self.names = [each.name for each in signature(function).parameters.values() if each.kind != each.KEYWORD_ONLY]
        self.places = [names.index(name) for name in self.names]

    def against(self, columns: Units) -> Tiler:
        position = np.zeros(0, np.uint32)
        if are_concepts(columns):
            place = self.ontology.hierarchy.place[columns]
            if (place[1:] < place[:-1]).any():
                order = np.argsort(place)
                columns, position = columns[order], np.empty(len(order), np.uint32)
                position[order] = np.arange(len(order))
        postings = [each.postings(columns, self.dtype) for each in self.overlaps.values()]
        of_columns = [amount(columns).astype(self.dtype) for amount in self.amounts.values()]
        column_keys = identities(columns)

        def tile(rows: Units, out: Array) -> None:
            folds = [each.tile(of.shared(rows)) for each, of in zip(postings, self.overlaps.values(), strict=True)]
            of_rows = [amount(rows).astype(self.dtype)[:, None] for amount in self.amounts.values()]
            scores = self._scores(folds, of_rows, of_columns)
            self.bounds.settle_tile(scores, folds[0], self.empty, (identities(rows), column_keys), position, out)

        return tile

    def pairs(self, left: Units, right: Units) -> Array:
        folds, *amounts = self._quantities(left, right)
        return self.bounds.settle(
            self._scores(folds, *amounts), folds[0] == self.empty, identities(left) == identities(right)
        )

    def single(self, *, compiled: bool) -> Callable[[int, int], float]:
        in_bulk = super().single(compiled=compiled)
        first, *others = [fold_one(each.fold, each.valued, compiled=compiled) for each in self.overlaps.values()]
        amounts = [each.data for each in self._of_concepts]
        function, empty, (low, high, unrelated, same) = self._of_numbers, self.empty, self.bounds
        # Most formulas take one overlap, alone or before one amount of each side, and are called without a list.
        usual = not others and not any(each.decode for each in self.overlaps.values())
        amount = amounts[0] if usual and self.places == [0, 1, 2] else None
        alone = usual and self.places == [0]

        def score(a: int, b: int) -> float:
            if a == b and same == same:
                return same
            fold = first(a, b)
            if fold == empty:
                return unrelated
            try:
                if amount is not None:
                    result = float(function(fold, amount[a], amount[b]))
                else:
                    result = float(function(fold) if alone else general(fold, a, b))
            except (ArithmeticError, TypeError):  # Python refuses what arrays answer with infinity or NaN
                return in_bulk(a, b)
            return (result if result < high else high) if result > low else low

        def general(fold: float, a: int, b: int) -> float:
            folds = self._decoded([fold, *[other(a, b) for other in others]])
            quantities = folds + [each[concept] for concept in (a, b) for each in amounts]
            return function(*[quantities[place] for place in self.places])

        return score

    def crossed(self, a: Array, b: Array) -> Array:
        if not ledger.compiles():
            return super().crossed(a, b)
        folds = [np.empty((len(a), len(b))) for _ in self.overlaps]
        for overlap, fold in zip(self.overlaps.values(), folds, strict=True):
            overlap.crossed(a, b, fold)
        amounts = self._of_concepts
        scores = self._scores(folds, [each.take(a)[:, None] for each in amounts], [each.take(b) for each in amounts])
        return self._settled(scores, folds[0], a, b)

    def two_sets(self, a: Array, b: Array) -> float:
        totals = [each.total_of for each in self.amounts.values() if each.total_of]
        may_be_equal = len(a) == len(b) and a.sum() == b.sum()
        if len(totals) == len(self.amounts) and not may_be_equal and ledger.compiles():
            met = {overlap: overlap.of_unions(a, b) for overlap in {*self.overlaps.values(), *totals}}
            folds = [met[overlap][0] for overlap in self.overlaps.values()]
            if folds[0] == self.empty:
                return self.bounds.unrelated
            quantities = self._decoded(folds) + [met[overlap][side] for side in (1, 2) for overlap in totals]
            with suppress(ArithmeticError, TypeError):
                score = float(self._of_numbers(*[quantities[place] for place in self.places]))
                if self.bounds.low <= score <= self.bounds.high:
                    return score
        return super().two_sets(a, b)

    def explain(self, a: Units, b: Units) -> dict[str, Any]:
        folds, *amounts = self._quantities(a, b)
        with np.errstate(all="ignore"):
            quantities = [*self._decoded(folds), *amounts[0], *amounts[1]]
        values = {name: float(quantities[place][0]) for name, place in zip(self.names, self.places, strict=True)}
        why: dict[str, Any] = {"values": values}
        for overlap in self.overlaps.values():
            shared = overlap.contributions(a, b)
            if not shared:
                why.setdefault("note", "They share nothing.")
            elif overlap.adds_up:
                shown = [{"feature": overlap.feature(each), "adds": adds} for each, adds in shared[:_MOST_SHOWN]]
                why.setdefault("shared_count", len(shared))
                why.setdefault("shared", shown)
            elif "ancestor" not in why:
                why |= self._through([feature for feature, value in shared if value == shared[0][1]], a, b)
        return why

    @cached_property
    def _of_concepts(self) -> list[Array]:
        return [amount.of_concepts.astype(float, copy=False) for amount in self.amounts.values()]

    @cached_property
    def _of_numbers(self) -> Callable[..., Any]:
        with np.errstate(all="ignore"), suppress(ArithmeticError):
            if isinstance(self.function(*[1.0] * len(self.places)), np.generic):  # it calls NumPy, which warns of 0 / 0
                return np.errstate(all="ignore")(self.function)
        return self.function

    @cached_property
    def _settled(self) -> Callable[[Array, Array, Array, Array], Array]:
        return self.bounds.settler(self.empty)

    def _through(self, best: list[int], a: Units, b: Units) -> dict[str, Any]:
        """The deepest of the ancestors that decide the score, and the way up to it from each side."""
        hierarchy, show = self.ontology.hierarchy, self.ontology.names.show
        ancestor = max(best, key=hierarchy.depth.__getitem__)
        why: dict[str, Any] = {"ancestor": show(ancestor)}
        for name, units in (("path_a", a), ("path_b", b)):
            if are_concepts(units) and ancestor in hierarchy.ancestors[units[0]]:
                why[name] = [show(step) for step in hierarchy.path(int(units[0]), ancestor)]
        return why

    def _quantities(self, left: Units, right: Units) -> tuple[list[Array], list[Array], list[Array]]:
        folds = [overlap.pairs(left, right) for overlap in self.overlaps.values()]
        of_left, of_right = ([amount(side).astype(float) for amount in self.amounts.values()] for side in (left, right))
        return folds, of_left, of_right

    def _decoded(self, folds: list[Any]) -> list[Any]:
        pairs = zip(self.overlaps.values(), folds, strict=True)
        return [overlap.decode(fold) if overlap.decode else fold for overlap, fold in pairs]

    def _scores(self, folds: list[Array], of_a: list[Array], of_b: list[Array]) -> Array:
        with np.errstate(all="ignore"):
            quantities = [*self._decoded(folds), *of_a, *of_b]
            scores = np.asarray(self.function(*(quantities[place] for place in self.places)), folds[0].dtype)
        return scores if scores.shape == folds[0].shape else np.broadcast_to(scores, folds[0].shape)
