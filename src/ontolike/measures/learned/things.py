"""Concepts and words alike as weighted senses, and the two ways in which they meet: in pairs, or all with all."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

from ontolike.kernels.arrays import Array, Ragged, offsets, products
from ontolike.kernels.threads import slices
from ontolike.measures.embeddings import concept_vectors, embed, unit
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.ontology import Ontology
from ontolike.model.texts import fold
from ontolike.model.words import Word
from ontolike.readers.rated import Rated, label_of

_FALL = 0.7  # a word's nth sense weighs n to the minus this
_OWN_LABEL = 2.0  # and this much more where the word is the concept's label
_DISCOUNT = 0.3  # the power of a sense's weight by which its scores are lowered


class Things:
    """A concept is a word with one sense."""

    def __init__(self, ontology: Ontology, things: Array | Sequence[Rated], embedding: str | None) -> None:
        self.ontology, self.embedding = ontology, embedding
        self.things = things.tolist() if isinstance(things, np.ndarray) else list(things)
        self.tilers: dict[Scorer, Tiler] = {}
        self.traits: list[Any] = []  # filled by the module of that name, on first use
        numbered = isinstance(things, np.ndarray) and things.dtype != object
        self.plain = numbered or not any(isinstance(thing, Word) for thing in self.things)
        if self.plain:
            self.keys = np.array(things, np.int64)
            self.senses, self.weights = Ragged.singletons(self.keys), np.ones(len(things))
        else:
            keys, senses, weights = zip(*map(self._described, self.things), strict=True)
            self.keys, self.senses, self.weights = np.array(keys), Ragged.of(senses), np.concatenate(weights)

    def __len__(self) -> int:
        return len(self.things)

    @cached_property
    def shares(self) -> Array:
        return self.weights / np.repeat(self.senses.reduce(np.add, self.weights, 0), self.senses.sizes)

    @cached_property
    def discounts(self) -> Array:
        return self.weights**_DISCOUNT

    def mean(self, of_concepts: Array) -> Array:
        return self.senses.reduce(np.add, of_concepts[self.senses.items] * self.shares, 0)

    def share_in(self, division: str) -> Array:
        """How far each is a word of the lexicon in this part of speech."""
        if self.plain:
            return np.zeros(len(self))
        inside = self.ontology.division[self.senses.items] == self.ontology.divisions.index(division)
        listed = [isinstance(thing, Word) and bool(self.ontology.lexicon.senses(thing.text)) for thing in self.things]
        return self.senses.reduce(np.add, inside * self.shares, 0) * listed

    @cached_property
    def meanings(self) -> Array:
        """The embeddings of the senses, averaged."""
        vectors = concept_vectors(self.ontology, self.senses.items, str(self.embedding))
        return vectors if self.plain else unit(self.senses.reduce(np.add, vectors.T * self.shares, 0).T)

    @cached_property
    def wordings(self) -> Array:
        """The embeddings of the words or labels alone."""
        return embed([fold(label_of(self.ontology, thing)) for thing in self.things], str(self.embedding))

    @cached_property
    def plainness(self) -> Array:
        """How well the name conveys the meaning."""
        return np.einsum("ij,ij->i", self.wordings, self.meanings)

    def _described(self, thing: Rated) -> tuple[int, list[int], Array]:
        """A key that equal things share, the senses, and their weights as a part of the greatest."""
        if not isinstance(thing, Word):
            return thing, [thing], np.ones(1)
        ontology, text = self.ontology, fold(thing.text)
        senses = [ontology.number(sense) for sense in thing.senses]
        weights = np.ones(len(senses))
        if ontology.lexicon.senses(text):  # only a lexicon orders senses, and within a part of speech
            division = ontology.division[senses]
            weights = np.tril(division[:, None] == division).sum(axis=1) ** -_FALL
            weights *= [_OWN_LABEL if fold(ontology.names.labels[sense]) == text else 1 for sense in senses]
        return ~(xxhash.xxh3_64_intdigest(text.encode(errors="replace")) >> 1), senses, weights / weights.max()


def units_of(scorer: Scorer, concepts: Array) -> Units:
    return Ragged.singletons(concepts) if scorer.whole_sets else concepts


class Meeting(ABC):
    """Its results have an entry for each pair, or a row for each thing on the left and a column for each other."""

    left: Things
    right: Things

    @abstractmethod
    def scores(self, scorer: Scorer) -> Array:
        """Of every sense with every sense."""

    @abstractmethod
    def best(self, scores: Array, *, discounted: bool = False) -> Array:
        """The highest of `scores` for each two things; if `discounted`, rare senses count less."""

    @abstractmethod
    def mean(self, scores: Array) -> Array:
        """The mean of `scores` for each two things, by the weights of their senses."""

    @abstractmethod
    def sides(self, of: Callable[[Things], Array]) -> tuple[Array, Array]:
        """A number for each thing, laid out so that the two sides broadcast."""

    @abstractmethod
    def dot(self, left: Any, right: Any) -> Array:
        """From a vector for each thing on the left and for each on the right."""


class Aligned(Meeting):
    def __init__(self, things: Things, first: Array, second: Array) -> None:
        self.left = self.right = things
        self.first, self.second = first, second

    @cached_property
    def _cells(self) -> tuple[Array, Array, Array]:
        """Where each pair's cells start, and each cell's two entries among the senses."""
        starts, sizes = self.left.senses.starts, self.left.senses.sizes
        rows, columns = sizes[self.first], sizes[self.second]
        return offsets(rows * columns)[:-1], *products(starts[self.first], rows, starts[self.second], columns)

    def scores(self, scorer: Scorer) -> Array:
        return scorer.pairs(*(units_of(scorer, self.left.senses.items[side]) for side in self._cells[1:]))

    def best(self, scores: Array, *, discounted: bool = False) -> Array:
        if self.left.plain:
            return scores
        starts, left, right = self._cells
        discounts = self.left.discounts
        return np.maximum.reduceat(scores * discounts[left] * discounts[right] if discounted else scores, starts)

    def mean(self, scores: Array) -> Array:
        if self.left.plain:
            return scores
        starts, left, right = self._cells
        return np.add.reduceat(scores * self.left.shares[left] * self.left.shares[right], starts)

    def sides(self, of: Callable[[Things], Array]) -> tuple[Array, Array]:
        values = of(self.left)
        return values[self.first], values[self.second]

    def dot(self, left: Any, right: Any) -> Array:
        return dot_pairs(left, self.first, right, self.second)


class Crossed(Meeting):
    def __init__(self, rows: Things, columns: Things) -> None:
        self.left, self.right = rows, columns

    def scores(self, scorer: Scorer) -> Array:
        rows, columns = self.left.senses.items, self.right.senses.items
        if scorer not in self.right.tilers:
            self.right.tilers[scorer] = scorer.against(units_of(scorer, columns))
        out = np.empty((len(rows), len(columns)), np.float32)
        self.right.tilers[scorer](units_of(scorer, rows), out)
        return out

    def best(self, scores: Array, *, discounted: bool = False) -> Array:
        return self._reduced(np.maximum, scores, lambda side: side.discounts if discounted else np.ones(1))

    def mean(self, scores: Array) -> Array:
        return self._reduced(np.add, scores, lambda side: side.shares)

    def _reduced(self, operation: np.ufunc, scores: Array, weights: Callable[[Things], Array]) -> Array:
        for axis, side in enumerate((self.left, self.right)):
            if not side.plain:
                weighted = scores * np.expand_dims(weights(side), 1 - axis)
                scores = operation.reduceat(weighted, side.senses.starts[:-1], axis=axis)
        return scores

    def sides(self, of: Callable[[Things], Array]) -> tuple[Array, Array]:
        return of(self.left)[:, None], of(self.right)

    def dot(self, left: Any, right: Any) -> Array:
        return left @ right.T


def dot_pairs(left: Array, first: Array, right: Array, second: Array) -> Array:
    """The dot product of left[first] and right[second], row by row, in bounded memory."""
    out = np.empty(len(first))
    for part in slices(len(first), (1 << 19) // max(1, left.shape[1])):
        out[part] = np.einsum("ij,ij->i", left[first[part]], right[second[part]])
    return out
