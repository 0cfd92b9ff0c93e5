"""Files that give each concept's information content: IC tables and WordNet's corpus counts."""

from __future__ import annotations

import logging
import os
import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ontolike.errors import FileError
from ontolike.kernels.arrays import Array, Stored
from ontolike.model.ontology import Ontology
from ontolike.model.words import PARTS_OF_SPEECH
from ontolike.readers import cache
from ontolike.readers.load import regular_files

if TYPE_CHECKING:
    from ontolike.readers.documents import Document
    from ontolike.readers.tables import TableSource

_notes = logging.getLogger("ontolike")
_IC_COLUMNS = {
    "id": ("concept", "concept_id", "term", "term_id", "hpo_id", "go_id"),
    "ic": ("information_content", "ic_score", "score", "value"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Figures(Stored):
    values: Array  # for each concept its count, or its IC with NaN where the table lacks it
    totals: Array | None  # of each division, if the values are counts
    unknown: int  # rows that name no concept


def read_figures(source: TableSource, ontology: Ontology) -> Figures:
    def build(*_: object) -> Figures:
        from ontolike.readers.documents import only_document

        if not isinstance(source, str | os.PathLike):
            return _ic_table(source, ontology)
        document = only_document(source)
        return _wordnet_counts(document, ontology) if b"wnver::" in document.head else _ic_table(document, ontology)

    digest = ontology.origin.digest
    files = regular_files([source]) if digest and isinstance(source, str | os.PathLike) else None
    figures = cache.cached(files, ("figures", digest), build) if files else build()
    if figures.unknown:
        _notes.warning("The IC source has rows for unknown concepts, which were skipped: %d.", figures.unknown)
    return figures


def _ic_table(source: TableSource, ontology: Ontology) -> Figures:
    from ontolike.readers.tables import numbers, read_table

    table = read_table(source)
    rows = table.pick(_IC_COLUMNS, is_data=lambda row: bool(re.match(r"[-+]?[.,]?\d", row[1] or "")))
    rows = rows.drop_nulls(list(_IC_COLUMNS))
    if 2 * rows["ic"].str.contains(r"^[-+]?[.,]?\d").sum() < len(rows):
        raise FileError(f"{table.name} has no column of IC values. Annotations go through read_annotations, or -g.")
    given = numbers(rows, "ic").to_numpy()
    for row in rows.filter(~(np.isfinite(given) & (given >= 0))).head(1).iter_rows(named=True):
        raise FileError(f"{row['file']}:{row['line']}: an IC is finite and at least 0, not {row['ic']}.")
    return _placed(table.name, rows["id"].to_list(), given, np.nan, ontology)


def _wordnet_counts(document: Document, ontology: Ontology) -> Figures:
    """Lines such as `1740n 1915712 ROOT`. Counts are cumulative, so the roots' add up to the total."""
    from ontolike.readers.documents import utf8

    rows = re.findall(r"(?m)^(\d+)([nvar]) +(\d+(?:\.\d*)?(?:e[-+]?\d+)?)", utf8(document).decode())
    ids = [f"{offset:0>8}-{pos}" for offset, pos, _ in rows]
    # Offsets change between releases, and between copies of one: Debian's WordNet 3.0 has its own for verbs.
    known, present = ontology.names.ids.positions, {name[0] for name in ontology.divisions if name}
    listed, found = Counter(id[-1] for id in ids), Counter(id[-1] for id in ids if id in known)
    for pos in "nv":
        if pos in present and found[pos] < 0.9 * listed[pos]:
            raise FileError(
                f"{document.name}: only {found[pos]:,} of its {listed[pos]:,} {PARTS_OF_SPEECH[pos]}s are in this "
                "wordnet, so it belongs to another release. Use the WordNet that the counts were made from."
            )
    counted = [(id, float(row[2])) for id, row in zip(ids, rows, strict=True) if id[-1] in present]
    figures = _placed(document.name, [id for id, _ in counted], np.array([n for _, n in counted]), 0, ontology)
    roots = ontology.hierarchy.roots
    totals = np.bincount(ontology.division[roots], figures.values[roots], len(ontology.divisions))
    return Figures(figures.values, totals, figures.unknown)


def _placed(source: str, names: list[str], given: Array, absent: float, ontology: Ontology) -> Figures:
    ids = ontology.names.ids.positions
    # A row under an old id must not override the concept's own row.
    values, unknown = np.full(len(ontology), absent, float), 0
    for name, value in sorted(zip(names, given.tolist(), strict=True), key=lambda row: row[0] in ids):
        found = [ids[name]] if name in ids else ontology.names.find(name)
        if len(found) == 1:
            values[found[0]] = value
        else:
            unknown += 1
    if 2 * unknown > len(names) or not names:
        raise FileError(f"{source}: most rows name no concept of this ontology. Check that it belongs to it.")
    return Figures(values, None, unknown)
