"""What a reader hands to the builder: a few tables of strings, in any order and with any repeats."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ontolike.kernels.threads import require_polars
from ontolike.model.report import MOST_EXAMPLES, Report

_Text, _Flag = pl.String, pl.Boolean
_WHERE = {"file": _Text, "line": pl.UInt32}

# A column that a reader leaves out is null, and a null flag is false.
SCHEMAS: dict[str, dict[str, Any]] = {
    # Of several rows for one id, the first value of each column counts.
    "concepts": {
        "id": _Text,
        "label": _Text,
        "fallback_label": _Text,  # holds where no row gives a label
        "definition": _Text,
        "division": _Text,
        "obsolete": _Flag,
        "instance": _Flag,
    },
    # kind is one of names.KINDS: alias (another id, an IRI), replaced, exact or related.
    "names": {"id": _Text, "name": _Text, "kind": _Text},
    # is_a and instance links. A parent that is not declared is added and reported.
    "links": {"id": _Text, "parent": _Text, "implied": _Flag, **_WHERE},
    # A value is a concept if `link` is true, text if it is false, and if it is null, whichever fits.
    "facts": {
        "id": _Text,
        "property": _Text,
        "value": _Text,
        "link": _Flag,
        "facet": _Text,
        "count": pl.Float32,
        "unit": _Text,
        "inheritance": _Text,  # one of facts.INHERITANCE, by default the first
        "implied": _Flag,
    },
    # Labels and other ids of properties, by which relations can be chosen, and their superproperties.
    "properties": {"id": _Text, "name": _Text, "parent": _Text},
    # For an obsolete id: its replacement if `certain`, otherwise a concept to consider.
    "successors": {"id": _Text, "successor": _Text, "certain": _Flag},
    # The lexicon. The senses of a word come commonest first; pos is n, v, a or r; number is by default the position.
    "words": {"id": _Text, "word": _Text, "pos": _Text, "number": pl.Int32},
    # Irregular inflections of the lexicon's words.
    "forms": {"form": _Text, "word": _Text, "pos": _Text},
}


@dataclass
class Draft:
    report: Report = field(default_factory=Report)
    release: str = ""
    prefixes: dict[str, str] = field(default_factory=dict)
    bare_words: bool = False  # see Lexicon
    english: bool = True
    may_be_empty: bool = False  # a file declares itself an ontology, if only of relations or imports
    _parts: dict[str, list[pl.DataFrame]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_polars()

    def add(self, table: str, rows: pl.DataFrame) -> None:
        """Append rows that have some of the table's columns. Other columns are ignored."""
        columns = [
            (pl.col(name) if name in rows.columns else pl.lit(None)).cast(kind).alias(name)
            for name, kind in SCHEMAS[table].items()
        ]
        if rows.height:
            self._parts.setdefault(table, []).append(rows.select(columns))

    def add_rows(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        schema = {name: SCHEMAS[table][name] for name in columns}
        self.add(table, pl.DataFrame(list(rows), schema=schema, orient="row"))

    def __getitem__(self, table: str) -> pl.DataFrame:
        return pl.concat([pl.DataFrame(schema=SCHEMAS[table]), *self._parts.get(table, [])])


def note_rows(report: Report, what: str, rows: pl.DataFrame, column: str, *, fault: bool = True) -> None:
    """Count rows in a report, with one column of the first few and, where they have it, their file and line."""
    examples = []
    for row in rows.head(MOST_EXAMPLES).iter_rows(named=True):
        where = ":".join(str(row[part]) for part in _WHERE if row.get(part) is not None)
        shown = str(row[column])[:80]
        examples.append(f"{shown} at {where}" if where else shown)
    report.add(what, rows.height, examples, fault=fault)
