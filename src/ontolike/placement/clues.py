"""What a source of evidence says about some terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.selection import closest
from ontolike.placement.genus import Mention
from ontolike.placement.terms import Case


@dataclass
class Clues:
    """Each list and array has a row a term."""

    mentions: list[list[Mention]]
    likeness: dict[str, Array] = field(default_factory=dict)  # of every concept to the term, by each yardstick
    marks: tuple[str, ...] = ()  # the kinds of mention that were looked for
    amounts: dict[str, Array] = field(default_factory=dict)  # about the term itself

    @classmethod
    def of(cls, likeness: dict[str, Array]) -> Clues:
        return cls([[] for _ in next(iter(likeness.values()))], likeness)

    def __or__(self, other: Clues) -> Clues:
        mentions = [own + theirs for own, theirs in zip(self.mentions, other.mentions, strict=True)]
        return Clues(mentions, self.likeness | other.likeness, self.marks + other.marks, self.amounts | other.amounts)


class Source(Protocol):
    def clues(self, cases: Sequence[Case]) -> Callable[[slice], Clues]:
        """Prepare for cases that have the same kinds of evidence. Several threads may ask for parts of them."""


def top(values: Array, most: int) -> Ragged:
    """For each row the columns with the highest positive values, falling; ties by column."""
    rows, columns = closest(values.astype(np.float32, copy=False), most, 1e-30, distance=False)
    return Ragged.from_keys(len(values), rows.astype(np.int64) << 32 | columns)
