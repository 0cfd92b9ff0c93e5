"""Frequencies and excluded findings, for a scorer that is `detailed`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, offsets, spans
from ontolike.measures.batches import Batch, Groups, flattened
from ontolike.model.annotations import Annotations


class Detailed(list[Any]):
    """The members of a set, with a row of details that adds to them or, if `whole`, stands for them."""

    def __init__(self, members: Iterable[Any], row: Ragged, *, whole: bool) -> None:
        super().__init__(members)
        self.row, self.whole = row, whole


def details(sets: Ragged) -> tuple[Array, Array]:
    """Each entry's frequency and cohort."""
    values = _alike(sets.items, np.nan) if sets.values is None else sets.values
    return values[:, 0], values[:, 1]


def of_items(annotations: Annotations, items: Array) -> Ragged:
    rows, ontology = annotations.rows, annotations.ontology
    sizes = rows.concepts.sizes[items]
    entries, starts = spans(rows.concepts.starts[items], sizes), offsets(sizes)
    if annotations.aspect:
        kept = np.flatnonzero(
            ontology.division[rows.concepts.items[entries]] == ontology.divisions.index(annotations.aspect)
        )
        entries, starts = entries[kept], np.searchsorted(kept, starts)
    frequency = np.where(rows.negated[entries], 0, rows.frequency[entries])
    return Ragged(starts, rows.concepts.items[entries], np.stack([frequency, rows.cohort[entries]], axis=1))


def of_excluded(concepts: Array) -> Ragged:
    return Ragged(offsets([len(concepts)]), concepts, _alike(concepts, 0))


def attached(batch: Batch, operands: Sequence[Any]) -> Batch:
    """A batch with the details of the operands that it was made from."""
    if not any(isinstance(operand, Detailed) for operand in operands):
        return batch
    assert isinstance(batch, Groups)
    plain, sizes = flattened(batch), []
    concepts: list[Array] = []
    values: list[Any] = []
    for position, operand in enumerate(operands):
        given = isinstance(operand, Detailed)
        members = plain[position][:0] if given and operand.whole else plain[position]
        concepts += [members, operand.row.items] if given else [members]
        values += [_alike(members, np.nan), operand.row.values] if given else [_alike(members, np.nan)]
        sizes.append(len(members) + (len(operand.row.items) if given else 0))
    return replace(batch, details=Ragged(offsets(sizes), np.concatenate(concepts), np.concatenate(values)))


def _alike(concepts: Array, frequency: float) -> Array:
    return np.full((len(concepts), 2), (frequency, 0.0))
