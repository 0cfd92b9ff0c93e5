"""The term for particular concepts: how a rating bears on other pairs with the same concepts, or with like ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from ontolike.kernels.arrays import Array, Ragged
from ontolike.kernels.threads import slices
from ontolike.measures.derived import documents_of
from ontolike.measures.learned.contrasts import Contrasts
from ontolike.measures.learned.things import Aligned, Crossed, Meeting, Things, dot_pairs

# How much frames, ancestors and text count towards two concepts being alike. Saved models depend on these.
_FRAME, _ANCESTORS, _TEXT = 1.0, 0.5, 0.25
_ITSELF = 0.3  # what a concept has in common with itself alone, beside a mean of 1 for the rest
_CELLS = 1 << 21


def traits(things: Things) -> list[Any]:
    """Matrices with a row a thing. Their dot products add up to how alike two things are."""
    if not things.traits:
        ontology, senses = things.ontology, things.senses.items
        above = ontology.is_a_hierarchy.ancestors.take(senses)
        blocks = [
            (_FRAME, ontology.frames.counted(senses), len(ontology.frames.keys)),
            (_ANCESTORS, above.with_values((above.values > 0) * 0.8**above.values), len(ontology)),
        ]
        if not things.embedding:
            bags = documents_of(ontology, related=True).bags
            blocks.append((_TEXT, bags.rows.take(senses), bags.width))
        sparse = hstack([_unit_rows(rows, width) * weight**0.5 for weight, rows, width in blocks], format="csr")
        if not things.plain:
            sparse = csr_array((things.shares**0.5, np.arange(len(senses)), things.senses.starts)) @ sparse
        things.traits = [sparse, things.meanings * np.float64(_TEXT**0.5)] if things.embedding else [sparse]
    return things.traits


def _unit_rows(rows: Ragged, width: int) -> Any:
    lengths = np.sqrt(rows.reduce(np.add, rows.values.astype(float) ** 2, 0)).clip(1e-12)
    return csr_array(
        (rows.values / np.repeat(lengths, rows.sizes), rows.items, rows.starts), (len(rows), max(1, width))
    )


class Anchors:
    """Rated things. Likeness to them is measured from their centre, so that what all of them share does not count."""

    def __init__(self, things: Things, chosen: Array) -> None:
        self.things, self.chosen, self.keys = things, chosen, things.keys[chosen]
        self.blocks = [block[chosen] for block in traits(things)]
        # Pulled towards 0, or two anchors would be each other's opposites.
        self.centres = [block.sum(axis=0) / (len(chosen) + 2) for block in self.blocks]
        self.offsets = self._along_centre(self.blocks)
        self.middle = sum(centre @ centre for centre in self.centres)
        own = sum((block * block).sum(axis=1) for block in self.blocks)
        self.spread = max(float(np.mean(own - 2 * self.offsets + self.middle)), 0.05)

    def __len__(self) -> int:
        return len(self.keys)

    def likeness(self, blocks: list[Any]) -> Array:
        """A row for each thing whose traits are given, and a column an anchor."""
        products = (block @ other for block, other in zip(blocks, self._transposed, strict=True))
        raw = sum(each if isinstance(each, np.ndarray) else each.toarray() for each in products)
        return (raw - self._along_centre(blocks)[:, None] - self.offsets + self.middle) / self.spread

    def weighed(self, weights: Array, blocks: list[Any]) -> Array:
        """weights @ likeness(blocks).T, at a cost that does not grow with the anchors times the things."""
        total = weights.sum(axis=1, keepdims=True)
        result = total * self.middle - weights @ self.offsets[:, None]
        for own, centre, block in zip(self._transposed, self.centres, blocks, strict=True):
            result = result + (block @ (own @ weights.T - centre[:, None] * total.T)).T
        return result / self.spread

    def identity(self, keys: Array) -> Any:
        """A sparse row for each key, with 1 at the anchor that has it."""
        order = np.argsort(self.keys, kind="stable")
        at = order[np.searchsorted(self.keys, keys, sorter=order).clip(max=len(self) - 1)]
        rows = np.flatnonzero(self.keys[at] == keys)
        return csr_array((np.ones(len(rows)), (rows, at[rows])), (len(keys), len(self)))

    def covariances(self, pairs: Array) -> list[Array]:
        """Between pairs of anchors, for each kind of term; see `Term`."""
        like = self.likeness(self.blocks)
        same = np.equal.outer(self.keys, self.keys).view(np.int8)
        a, b = pairs.T

        def either(kernel: Array) -> Array:
            halfway = kernel[a] + kernel[b]
            return (halfway.take(a, axis=1) + halfway.take(b, axis=1)) / 2

        def both(kernel: Array) -> Array:
            first, second = kernel[a], kernel[b]
            return first.take(a, axis=1) * second.take(b, axis=1) + first.take(b, axis=1) * second.take(a, axis=1)

        one_sided = [either(same), either(like)]
        like[same > 0] += _ITSELF
        return [*one_sided, both(like), both(same).astype(float)]

    @cached_property
    def _transposed(self) -> list[Any]:
        return [block.T if isinstance(block, np.ndarray) else block.T.tocsr() for block in self.blocks]

    def _along_centre(self, blocks: list[Any]) -> Array:
        return np.sum([block @ centre for block, centre in zip(blocks, self.centres, strict=True)], axis=0)


@dataclass(eq=False)
class Term:
    """Each rated pair raises or lowers four kinds of pair, by an amount of its own for each kind.

    They are the pairs with one of its concepts, those with a like concept, those with two like concepts, and itself.
    """

    anchors: Anchors
    pairs: Array  # of anchors
    amounts: Array  # a row a pair, a column a kind; any further columns are those of Contrasts

    def __post_init__(self) -> None:
        ends, count = self.pairs.T, len(self.anchors)
        first = self.anchors.identity(self.anchors.keys).indices[ends]  # a word may be rated in two parts of speech

        def by_concept(at: Array, kind: int) -> Array:
            return np.bincount(at.ravel(), np.tile(self.amounts[:, kind], 2), count) / 2

        def by_pair(at: Array, kind: int) -> Any:
            return csr_array((np.tile(self.amounts[:, kind], 2), (at.ravel(), at[::-1].ravel())), (count, count))

        self._same, self._like = by_concept(first, 0), by_concept(ends, 1)
        self._like_pair, self._same_pair = by_pair(ends, 2), by_pair(first, 3)
        contrasted = self.anchors.things, self.anchors.chosen[self.pairs], self.amounts[:, 4:]
        self._contrasts = Contrasts(*contrasted) if self.amounts.shape[1] > 4 else None
        self._equal = self.anchors.identity(self.anchors.keys).T.tocsr()

    def values(self, meeting: Meeting) -> Array:
        if isinstance(meeting, Aligned):
            return self.of_pairs(meeting.left, np.column_stack([meeting.first, meeting.second]))
        rows, columns = meeting.left, meeting.right
        if len(rows) > len(columns):  # memory grows with the rows times the anchors
            return self.values(Crossed(columns, rows)).T
        own, of_like, of_same = self._effects(*self._relation(rows, np.arange(len(rows))))
        identity = self.anchors.identity(columns.keys)
        parts = slices(len(rows), _CELLS // traits(rows)[0].shape[1])
        like = np.vstack([self.anchors.weighed(of_like[part], traits(columns)) for part in parts])
        contrasts = self._contrasts.crossed(rows, columns) if self._contrasts else 0
        return own[:, None] + like + (identity @ of_same.T).T + contrasts

    def of_pairs(self, things: Things, pairs: Array) -> Array:
        values = np.empty(len(pairs))
        few = len(things) * len(self.anchors) <= 2 * _CELLS
        for part in slices(len(pairs), len(pairs) if few else _CELLS // len(self.anchors)):
            used, at = np.unique(pairs[part], return_inverse=True)
            like, same = self._relation(things, used)
            own, of_like, of_same = self._effects(like, same)
            a, b = at.reshape(-1, 2).T
            values[part] = own[a] + dot_pairs(of_like, a, like, b) + dot_pairs(of_same, a, same.toarray(), b)
        return values + self._contrasts.of_pairs(things, pairs) if self._contrasts else values

    def _relation(self, things: Things, chosen: Array) -> tuple[Array, Any]:
        likeness = self.anchors.likeness([block[chosen] for block in traits(things)])
        return likeness, self.anchors.identity(things.keys[chosen])

    def _effects(self, like: Array, same: Any) -> tuple[Array, Array, Array]:
        """What things add by themselves, and the weights that they put on being like each anchor and on being it."""
        passed_on = (like + _ITSELF * (same @ self._equal)) @ self._like_pair
        of_same = _ITSELF * passed_on @ self._equal.T + same @ self._same_pair + self._same
        return same @ self._same + like @ self._like, passed_on + self._like, of_same
