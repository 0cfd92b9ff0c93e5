"""Many things to score, as arrays: concepts, words that group concepts, and sets that group either."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, distinct

CONCEPTS, WORDS, SETS = range(3)


@dataclass(frozen=True, eq=False)
class Groups:
    level: int  # WORDS or SETS
    members: Ragged  # positions in `of`; no group is empty
    of: Batch
    details: Ragged | None = None  # the groups as a `detailed` scorer takes them

    @classmethod
    def of_concepts(cls, level: int, members: Ragged, place: Array) -> Groups:
        """From rows of concept numbers. The distinct ones are put in depth-first order, which tiles are fastest in."""
        concepts = distinct(members.items)
        concepts = concepts[np.argsort(place[concepts])]
        return cls(level, _renumbered(members, concepts, len(place)), concepts)

    def __len__(self) -> int:
        return len(self.members)

    def take(self, rows: Array | slice) -> Groups:
        """Some of the groups, over only those members that they use."""
        members = self.members.take(rows)
        used = distinct(members.items)
        details = None if self.details is None else self.details.take(rows)
        return Groups(self.level, _renumbered(members, used, len(self.of)), take(self.of, used), details)


Batch: TypeAlias = "Array | Groups"


def take(batch: Batch, rows: Array | slice) -> Batch:
    return batch.take(rows) if isinstance(batch, Groups) else batch[rows]


def level(batch: Batch) -> int:
    return batch.level if isinstance(batch, Groups) else CONCEPTS


def lifted(batch: Batch, to: int) -> Groups:
    """As groups of a level: a concept is a word with one sense, and either is a set with one member."""
    if isinstance(batch, Groups) and batch.level == to:
        return batch
    return Groups(to, Ragged.singletons(np.arange(len(batch))), batch)


def flattened(batch: Batch) -> Ragged:
    """The concepts of each entry, with every sense of a word."""
    if isinstance(batch, Groups):
        return batch.members.through(flattened(batch.of)) if batch.details is None else batch.details
    return Ragged.singletons(batch)


def only_concepts(batch: Batch) -> bool:
    """Whether it holds no text, frame or other query."""
    return only_concepts(batch.of) if isinstance(batch, Groups) else batch.dtype != object


def concepts_in(batch: Batch) -> Array:
    while isinstance(batch, Groups):
        batch = batch.of
    return np.array([unit for unit in batch if isinstance(unit, int)], np.int32) if batch.dtype == object else batch


def _renumbered(members: Ragged, kept: Array, count: int) -> Ragged:
    position = np.empty(count, np.int32)
    position[kept] = np.arange(len(kept))
    return Ragged(members.starts, position[members.items])
