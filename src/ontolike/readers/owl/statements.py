"""What the parsers hand over: plain triples as a table, and axioms whose sides are expressions.

An expression is an IRI or a tuple:

    ("and", *operands)   ("or", *operands)   ("not", operand)   ("oneOf", *individuals or literals)
    ("some", property, filler)   ("only", property, filler)   ("self", property)
    ("min", property, filler, count), and likewise "max" and "exactly"
    ("range", datatype, *(facet, text))   ("literal", text, tag)   ("inverse", property)   ("chain", *properties)

A literal's tag is "@" and its language, or its datatype, or empty for plain text.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeAlias

import polars as pl

from ontolike.model.iris import OWL, RDF, XSD
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading
from ontolike.readers.owl.vocabulary import ANNOTATION, IMPORTS, TYPE, USUAL_PREFIXES

Expression: TypeAlias = str | tuple[Any, ...]
Axiom: TypeAlias = tuple[Expression, str, Expression]

# `tag` is null where the object is not a literal.
TRIPLE = pl.Schema({"subject": pl.String(), "predicate": pl.Categorical(), "object": pl.String(), "tag": pl.String()})
PLAIN_TEXT = (XSD + "string", RDF + "PlainLiteral")


def literal(text: str, language: str | None = None, datatype: str | None = None) -> Expression:
    if datatype == RDF + "PlainLiteral" and not language and "@" in text:
        text, _, language = text.rpartition("@")
    tag = f"@{language.lower()}" if language else "" if datatype in (None, *PLAIN_TEXT) else datatype
    return ("literal", text, tag)


def has_value(property: Expression, value: Expression) -> Expression:
    return ("some", property, ("oneOf", value))


@dataclass
class Statements:
    """Of all the files of one load, since one file may declare what another uses."""

    tables: list[pl.DataFrame] = field(default_factory=list)
    axioms: list[Axiom] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
    is_owl: bool = False  # and so classified by default
    _annotating: set[str] = field(default_factory=set)
    _rows: list[tuple[str, str, str, str | None]] = field(default_factory=list)

    def add(self, subject: Expression, predicate: str, object: Expression) -> None:
        if isinstance(subject, str) and isinstance(object, str):
            self._rows.append((subject, predicate, object, None))
        elif isinstance(subject, str) and object[0] == "literal":
            self._rows.append((subject, predicate, object[1], object[2]))
        else:
            self.axioms.append((subject, predicate, object))

    def annotate(self, subject: str, property: str, value: Expression) -> None:
        if property not in self._annotating:
            self._annotating.add(property)
            self.add(property, TYPE, ANNOTATION)
        self.add(subject, property, value)

    def close(
        self, document: Document, reading: Reading, prefixes: dict[str, str], table: pl.DataFrame | None = None
    ) -> None:
        """End one file: take its prefixes, its release and any further triples, and queue its imports."""
        added = pl.DataFrame(self._rows, schema=TRIPLE, orient="row")
        table = added if table is None else pl.concat([table, added])
        self._rows = []
        self.tables.append(table)
        self.prefixes |= {name: start for name, start in sorted(prefixes.items()) if name not in self.prefixes}
        ontologies = table.filter(predicate=TYPE, object=OWL + "Ontology")["subject"]
        header = table.filter(pl.col("subject").is_in(ontologies.implode()))
        versions = [header.filter(predicate=OWL + name)["object"].to_list() for name in ("versionInfo", "versionIRI")]
        reading.draft.release = (
            reading.draft.release or " ".join(min(versions[0] or versions[1] or [""], key=len).split())[:100]
        )
        reading.draft.may_be_empty |= len(ontologies) > 0
        reading.ontologies.update(ontologies, versions[1])
        for target in table.filter(predicate=IMPORTS)["object"]:
            reading.follow_import(document, target)

    def finish(self, reading: Reading) -> None:
        from ontolike.readers.owl.concepts import interpret

        taken = set(self.prefixes.values()) - {self.prefixes.get("")}
        usual = {name: start for name, start in USUAL_PREFIXES.items() if start not in taken}
        for name, start in [*self.prefixes.items(), *usual.items()]:
            reading.draft.prefixes.setdefault(name, start)
        triples, self.tables = pl.concat(self.tables), []
        interpret(triples, self.axioms, reading, reason=self.is_owl if reading.reason is None else reading.reason)
