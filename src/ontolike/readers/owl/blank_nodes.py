"""Put together the expressions that RDF spreads over blank nodes, as the OWL 2 mapping to RDF graphs describes."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from ontolike.errors import FileError
from ontolike.model.iris import OWL, RDF, XSD
from ontolike.model.report import Report
from ontolike.readers.documents import Document
from ontolike.readers.nesting import MOST_NESTING, too_deep
from ontolike.readers.owl.statements import Expression, Statements, has_value
from ontolike.readers.owl.vocabulary import DOMAIN, EQUIVALENT, INVERSE, RANGE, SUBCLASS, SUBPROPERTY, THING, TYPE

_LISTS = {"intersectionOf": "and", "unionOf": "or", "disjointUnionOf": "or", "oneOf": "oneOf"}
_FILLERS = {"someValuesFrom": "some", "allValuesFrom": "only"}
_COUNTS = {
    "cardinality": "exactly",
    "minCardinality": "min",
    "maxCardinality": "max",
    "qualifiedCardinality": "exactly",
    "minQualifiedCardinality": "min",
    "maxQualifiedCardinality": "max",
}
_FACETS = [
    "minInclusive",
    "minExclusive",
    "maxInclusive",
    "maxExclusive",
    "length",
    "minLength",
    "maxLength",
    "pattern",
]
# OWL 1 hangs these on a named class, which they then define.
_DEFINING = [OWL + name for name in [*_LISTS, "complementOf", "onProperty"]]
_PARTS = {
    **{OWL + name: name for name in [*_LISTS, *_FILLERS, *_COUNTS, "complementOf", "datatypeComplementOf"]},
    **{OWL + name: name for name in ["onProperty", "hasValue", "hasSelf", "onClass", "onDataRange", "inverseOf"]},
    **{OWL + name: name for name in ["onDatatype", "withRestrictions"]},
    **{OWL + name: name for name in ["sourceIndividual", "assertionProperty", "targetIndividual", "targetValue"]},
    **{XSD + name: name for name in _FACETS},
    RDF + "first": "first",
    RDF + "rest": "rest",
    RDF + "langRange": "langRange",
}
_CHAIN = OWL + "propertyChainAxiom"
_AXIOMS = [SUBCLASS, EQUIVALENT, DOMAIN, RANGE, SUBPROPERTY, _CHAIN]
STRUCTURE = [*_PARTS, *_AXIOMS]


class _Incomplete(Exception):
    """A node that is no whole expression."""


def resolve(triples: pl.DataFrame, statements: Statements, document: Document, report: Report) -> pl.DataFrame:
    """Add the axioms that involve blank nodes to the statements, and return the other triples."""
    subject, predicate = pl.col("subject"), pl.col("predicate")
    blank_subject = subject.str.starts_with("_:")
    blank_object = pl.col("object").str.starts_with("_:") & pl.col("tag").is_null()
    is_part = predicate.is_in(list(_PARTS)) & (blank_subject | (predicate != INVERSE))
    is_axiom = (blank_subject | blank_object) & predicate.is_in([*_AXIOMS, TYPE])
    parts = triples.filter(is_part)
    nodes = _Nodes(parts, document.name)
    defining = (
        parts.filter(~blank_subject & predicate.is_in(_DEFINING))
        .select("subject", "predicate")
        .unique(maintain_order=True)
    )
    denials = parts.filter(predicate=OWL + "sourceIndividual").select("subject", "predicate", "object")
    rows = pl.concat([triples.filter(is_axiom & pl.col("tag").is_null()), defining, denials], how="diagonal")
    for left, verb, right, _ in rows.iter_rows():
        try:
            if verb == _CHAIN:
                statements.add(("chain", *nodes.listed(right, 0)), SUBPROPERTY, nodes.term(left))
            elif right is None:
                statements.add(left, EQUIVALENT, nodes.described(left, 0, _PARTS[verb]))
            elif verb in _PARTS:
                statements.add(right, TYPE, nodes.denied(left))
            else:
                statements.add(nodes.term(left), verb, nodes.term(right))
        except _Incomplete:
            report.add("incomplete OWL expressions skipped", 1, [f"{left} in {document.name}"])
    return triples.filter(~is_part & ~is_axiom)


class _Nodes:
    def __init__(self, parts: pl.DataFrame, name: str) -> None:
        self._name = name
        self._parts: dict[str, dict[str, Expression]] = defaultdict(dict)
        named = parts.with_columns(pl.col("predicate").cast(pl.String).replace(_PARTS))
        for node, part, value, tag in named.iter_rows():
            self._parts[node][part] = value if tag is None else ("literal", value, tag)
        # Nodes may be shared, so a small file could spell out an expression of any size.
        self._steps = 200_000 + 10 * len(parts)

    def term(self, value: Expression | None, depth: int = 0) -> Expression:
        if value is None:
            raise _Incomplete
        return self.described(value, depth + 1) if isinstance(value, str) and value.startswith("_:") else value

    def described(self, node: str, depth: int, by: str | None = None) -> Expression:
        """The expression that a node's parts spell; `by` is the part to go by, if it may have several."""
        if depth > MOST_NESTING:
            raise too_deep(f"An expression in {self._name}")
        parts = self._visit(node)
        for part in [by] if by else parts:
            if part == "onProperty":
                return self._restriction(parts, depth)
            if part == "oneOf":
                return ("oneOf", *self._items(parts[part]))
            if part in _LISTS:
                return (_LISTS[part], *self.listed(parts[part], depth))
            if part in ("complementOf", "datatypeComplementOf", "inverseOf"):
                return ("inverse" if part == "inverseOf" else "not", self.term(parts[part], depth))
            if part == "onDatatype":
                facets = [self._visit(item).items() for item in self._items(parts.get("withRestrictions"))]
                return ("range", parts[part], *((name, value[1]) for each in facets for name, value in each))
        raise _Incomplete

    def listed(self, node: Expression, depth: int) -> list[Expression]:
        return [self.term(item, depth) for item in self._items(node)]

    def denied(self, node: str) -> Expression:
        parts = self._visit(node)
        if not (value := parts.get("targetIndividual") or parts.get("targetValue")):
            raise _Incomplete
        return ("not", has_value(self.term(parts.get("assertionProperty")), value))

    def _restriction(self, parts: dict[str, Expression], depth: int) -> Expression:
        property = self.term(parts["onProperty"], depth)
        for part, value in parts.items():
            if part in _FILLERS:
                return (_FILLERS[part], property, self.term(value, depth))
            if part == "hasValue":
                return has_value(property, value)
            if part == "hasSelf":
                return ("self", property)
            if part in _COUNTS and isinstance(value, tuple) and (count := value[1].strip()).isdecimal():
                filler = self.term(parts.get("onClass") or parts.get("onDataRange") or THING, depth)
                return (_COUNTS[part], property, filler, float(count))
        raise _Incomplete

    def _items(self, node: Expression | None) -> Iterator[Expression]:
        while node != RDF + "nil":
            cell = self._visit(node)
            if "first" not in cell:
                raise _Incomplete
            yield cell["first"]
            node = cell.get("rest")

    def _visit(self, node: Expression | None) -> dict[str, Expression]:
        self._steps -= 1
        if self._steps < 0:
            raise FileError(f"{self._name} has a list or expression that loops, or expands past ten times its size.")
        return self._parts.get(node, {}) if isinstance(node, str) else {}
