"""The array types that every layer shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from ontolike.kernels.threads import cores, in_order

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Stored:
    """A record that the cache may hold. Only its fields are kept, never what was derived from them."""

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


def offsets(sizes: Array | Sequence[int]) -> Array:
    """Where each of consecutive rows of these sizes starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:], dtype=np.int64)
    return starts


def spans(starts: Array, sizes: Array) -> Array:
    """The ranges start, ..., start + size - 1, one after another."""
    ends = np.cumsum(sizes)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + sizes, sizes)


def products(starts: Array, sizes: Array, other_starts: Array, other_sizes: Array) -> tuple[Array, Array]:
    """For each position, every entry of one range with every entry of the other."""
    each = np.repeat(other_sizes, sizes)
    return np.repeat(spans(starts, sizes), each), spans(np.repeat(other_starts, sizes), each)


def scrambled(numbers: Array) -> Array:
    """64 well-spread bits for each number (SplitMix64), so that the sum over a set identifies the set."""
    bits = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> 31


def firsts(ordered: Array) -> Array:
    """Whether each entry of a sorted array is the first of its value."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def looked_up(rising: Array, keys: Array) -> tuple[Array, Array]:
    """The position of each key in an array that is not empty, and whether it is there."""
    at = np.minimum(np.searchsorted(rising, keys), len(rising) - 1)
    return at, rising[at] == keys


def places_in_runs(groups: Array) -> Array:
    """Each entry's place in its run of equal values."""
    places = np.arange(len(groups))
    return places - np.maximum.accumulate(places * firsts(groups))


def distinct(numbers: Array) -> Array:
    """The distinct numbers, rising. Several times faster than np.unique, which hashes before it sorts."""
    ordered = np.sort(numbers)
    return ordered[firsts(ordered)]


def batches(sizes: Array, budget: int) -> Iterator[slice]:
    """Cut rows into consecutive slices whose sizes add up to about the budget."""
    starts = offsets(sizes)[:-1]
    cuts = [*np.flatnonzero(firsts(starts // budget)).tolist(), len(sizes)]
    return (slice(*cut) for cut in pairwise(cuts))


@dataclass(frozen=True, eq=False, repr=False)
class Ragged(Stored):
    """Rows of different lengths: row i is items[starts[i]:starts[i + 1]], with optional values beside them."""

    starts: Array  # int64
    items: Array  # int32
    values: Any = None  # a value or a row of them for each item, if there are any

    @classmethod
    def of(cls, rows: Sequence[Sequence[int] | Array]) -> Ragged:
        items = np.concatenate([np.zeros(0), *rows], dtype=np.int32, casting="unsafe")
        return cls(offsets([len(row) for row in rows]), items)

    @classmethod
    def singletons(cls, items: Array) -> Ragged:
        return cls(np.arange(len(items) + 1), items.astype(np.int32))

    @classmethod
    def from_pairs(cls, count: int, rows: Array, items: Array) -> Ragged:
        """`count` rows, each with the distinct items that are paired with it, rising."""
        return cls.from_keys(count, distinct(rows.astype(np.int64) << 32 | items))

    @classmethod
    def counting(cls, count: int, rows: Array, items: Array) -> Ragged:
        """`from_pairs`, with how often each pair comes as its value."""
        keys = np.sort(rows.astype(np.int64) << 32 | items)
        begins = np.flatnonzero(firsts(keys))
        return cls.from_keys(count, keys[begins], np.diff(begins, append=len(keys)).astype(np.float32))

    @classmethod
    def from_keys(cls, count: int, keys: Array, values: Array | None = None) -> Ragged:
        """`count` rows, from keys with a row in their upper 32 bits, by which they rise, and an item in the lower."""
        return cls(np.searchsorted(keys, np.arange(count + 1) << 32), keys.astype(np.int32), values)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Array:
        return self.items[self.starts[row] : self.starts[row + 1]]

    @cached_property
    def sizes(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    def owners(self) -> Array:
        """The row of each item."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def keys(self) -> Array:
        """Of each item, as `from_keys` takes them."""
        return self.owners().astype(np.int64) << 32 | self.items

    def take(self, rows: Array | slice) -> Ragged:
        if isinstance(rows, slice):
            first, last, _ = rows.indices(len(self))
            part = slice(self.starts[first], self.starts[last])
            starts = self.starts[first : last + 1] - self.starts[first]
            return Ragged(starts, self.items[part], None if self.values is None else self.values[part])
        begins = self.starts.take(rows)  # which is faster than indexing
        sizes = self.starts.take(rows + 1) - begins
        picked = spans(begins, sizes)
        return Ragged(
            offsets(sizes), self.items.take(picked), None if self.values is None else self.values.take(picked, axis=0)
        )

    def keeping(self, entries: Array) -> Ragged:
        """The same rows with only the items at these rising positions, and no values."""
        return Ragged(np.searchsorted(entries, self.starts), self.items[entries])

    def below(self, limit: int) -> Ragged:
        """The same rows with only the items below a limit, and their values."""
        entries = np.flatnonzero(self.items < limit)
        return self.keeping(entries).with_values(self.values[entries])

    def with_values(self, values: Array) -> Ragged:
        return Ragged(self.starts, self.items, values)

    def followed_by(self, other: Ragged) -> Ragged:
        """These rows and then those; with values only if both have them."""
        values = None if self.values is None or other.values is None else np.append(self.values, other.values)
        starts = np.append(self.starts, self.starts[-1] + other.starts[1:])
        return Ragged(starts, np.append(self.items, other.items), values)

    def transposed(self, count: int) -> Ragged:
        """For each of `count` items, the rows that hold it."""
        return Ragged.from_pairs(count, self.items, self.owners())

    def through(self, other: Ragged) -> Ragged:
        """For each row, the union of the rows of `other` that its items name."""
        reached = other.take(self.items)
        return Ragged.from_pairs(len(self), np.repeat(self.owners(), reached.sizes), reached.items)

    def count_through(self, other: Ragged, count: int) -> Array:
        """For each of `count` items, how many rows of `through(other)` hold it."""
        bits, budget = max(count - 1, 1).bit_length(), max(1 << 17, 4 * count)

        def counted(batch: slice) -> Array:
            rows = self.take(batch)
            reached = other.take(rows.items)
            keys = np.repeat(rows.owners().astype(np.uint32) << bits, reached.sizes) | reached.items.view(np.uint32)
            return np.bincount(distinct(keys) & ((1 << bits) - 1), minlength=count)

        # A batch has so few rows that a row and an item fit in 32 bits together, which sort twice as fast as 64.
        reach = np.maximum(self.reduce(np.add, other.sizes[self.items], 0), (budget >> (32 - bits)) + 1)
        return sum(in_order(counted, list(batches(reach, budget)), cores()), np.zeros(count, np.int64))

    def reduce(self, operation: np.ufunc, entries: Array, empty: float) -> Array:
        """Reduce `entries`, whose last axis runs beside the items, to one number a row."""
        filled = self.sizes > 0
        if len(self) and filled.all():
            return operation.reduceat(entries, self.starts[:-1], axis=-1)
        result = np.full((*entries.shape[:-1], len(self)), empty, entries.dtype)
        if filled.any():
            result[..., filled] = operation.reduceat(entries, self.starts[:-1][filled], axis=-1)
        return result
