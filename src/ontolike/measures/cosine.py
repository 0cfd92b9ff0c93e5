"""Score by the cosine of dense vectors: a sentence model's, or the user's own."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ontolike.errors import FileError, OptionError, UnknownName, listing
from ontolike.kernels.arrays import Array
from ontolike.kernels.threads import slices
from ontolike.measures.embeddings import DEFAULT_MODEL, concept_vectors, describe, embed, require, unit
from ontolike.measures.overlaps import identities
from ontolike.measures.scorer import Scorer, Tiler, Units
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame, Text


class Cosine(Scorer):
    tile_cells = 1 << 20  # a matrix product wants many rows at once

    def __init__(self, ontology: Ontology, model: str | None, vectors: Any) -> None:
        if model is not None and vectors is not None:
            raise OptionError("Give embedding either a model or vectors, not both.")
        self.ontology, self.model = ontology, str(model or DEFAULT_MODEL)
        self.own = None if vectors is None else _own_vectors(ontology, vectors)
        if self.own is None:
            require("The embedding measure")
            self.takes = (Text, Frame)

    def against(self, columns: Units) -> Tiler:
        vectors, keys = self._vectors(columns), identities(columns)

        def tile(rows: Units, out: Array) -> None:
            np.matmul(self._vectors(rows), vectors.T, out=out)
            np.clip(out, 0, 1, out=out)
            out[identities(rows)[:, None] == keys] = 1

        return tile

    def pairs(self, left: Units, right: Units) -> Array:
        if self.own is None and left.dtype != object and right.dtype != object:
            concept_vectors(self.ontology, np.unique(np.append(left, right)), self.model)  # one job, one progress
        scores = np.empty(len(left))
        for part in slices(len(left), 1024):
            scores[part] = np.einsum("ij,ij->i", self._vectors(left[part]), self._vectors(right[part]))
        return np.where(identities(left) == identities(right), 1.0, scores.clip(0, 1))

    def explain(self, a: Units, b: Units) -> dict[str, Any]:
        why: dict[str, Any] = {"values": {"cosine": float(self._vectors(a)[0] @ self._vectors(b)[0])}}
        if self.own is None:
            texts = [describe(self.ontology, it) if isinstance(it, int) else str(it) for it in a.tolist() + b.tolist()]
            why |= {"model": self.model, "text_a": texts[0], "text_b": texts[1]}
        return why

    def _vectors(self, units: Units) -> Array:
        if self.own is not None:
            vectors, given = self.own
            if not given[units].all():
                lacking = listing(map(self.ontology.names.show, np.unique(units[~given[units]]).tolist()), 5)
                raise UnknownName(f"The vectors lack {lacking}. Add them, or score only the concepts that have one.")
            return vectors[units]
        if units.dtype != object:
            return concept_vectors(self.ontology, units, self.model)
        queries = np.array([not isinstance(each, int) for each in units])
        known = concept_vectors(self.ontology, units[~queries].astype(np.int32), self.model)
        vectors = np.empty((len(units), known.shape[1]), np.float32)
        # What people search for is theirs, and is not written to the cache.
        vectors[~queries], vectors[queries] = known, embed(list(map(str, units[queries])), self.model, keep=False)
        return vectors


def _own_vectors(ontology: Ontology, source: Any) -> tuple[Array, Array]:
    """A unit vector for each concept, and whether it was given. Names that are no concept are passed over."""
    if isinstance(source, Mapping):
        names, rows, called = list(map(str, source)), list(source.values()), "vectors"
    else:
        names, rows = _read(source)
        called = str(source) if isinstance(source, str | os.PathLike) else "The table"
    try:
        table = np.array(rows, np.float32)
    except (TypeError, ValueError):
        table = np.zeros(0, np.float32)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise FileError(f"{called} must give each concept a name and then the same number of numbers.")
    vectors, given = np.zeros((len(ontology), table.shape[1]), np.float32), np.zeros(len(ontology), bool)
    for name, vector in zip(names, unit(table), strict=True):
        if len(found := ontology.names.find(name)) == 1:
            vectors[found], given[found] = vector, True
    if not given.any():
        raise FileError(f"{called} names no concept of this ontology; it has {listing(names, 3)}.")
    return vectors, given


def _read(source: Any) -> tuple[list[str], Any]:
    """A table of a name and its numbers, with or without a header; or word2vec's text format."""
    from ontolike.readers.tables import read_table

    table = read_table(source)
    cells = table.cells.slice(int(table.headed))
    rows = [[cell for cell in row if cell is not None] for row in cells.iter_rows()]
    rows = [row[0].split() if len(row) == 1 else row for row in rows]
    # A header has no concept's name at its start, so it only has to be made as wide and as numeric as the rest.
    if len(rows) > 1 and (len(rows[0]) != len(rows[1]) or any(cell[0].isalpha() for cell in rows[0][1:])):
        rows = rows[1:]
    return [row[0] for row in rows], [[cell.replace(",", ".") for cell in row[1:]] for row in rows]
