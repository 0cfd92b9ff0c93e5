"""OBO Graphs JSON, turned back into the OWL that it was made from."""

from itertools import pairwise
from typing import Any

import polars as pl

from ontolike.errors import FileError
from ontolike.model.iris import OBO_IN_OWL, OWL, RDFS
from ontolike.readers.documents import Document, utf8
from ontolike.readers.formats import Reading
from ontolike.readers.nesting import parse_json
from ontolike.readers.owl import vocabulary as terms
from ontolike.readers.owl.statements import Statements, literal
from ontolike.readers.owl.vocabulary import SUBCLASS, TYPE

_TYPES = {"CLASS": terms.CLASS, "INDIVIDUAL": terms.INDIVIDUAL, "PROPERTY": OWL + "ObjectProperty"}
_PLAIN_EDGES = {
    "is_a": SUBCLASS,
    "rdfs:subClassOf": SUBCLASS,
    SUBCLASS: SUBCLASS,
    "type": TYPE,
    "rdf:type": TYPE,
    TYPE: TYPE,
    "subPropertyOf": terms.SUBPROPERTY,
    "inverseOf": terms.INVERSE,
}


def read(documents: list[Document], reading: Reading) -> None:
    statements = reading.gathering(Statements)
    for document in documents:
        content = parse_json(utf8(document), document.name)
        try:
            for graph in content.get("graphs", [content]):
                _nodes(graph, statements)
                _axioms(graph, statements)
            statements.close(document, reading, {})
        except (KeyError, TypeError, AttributeError, UnicodeError, pl.exceptions.PolarsError) as error:
            reason = f"an entry lacks {error}" if isinstance(error, KeyError) else "a value has the wrong type"
            raise FileError(f"{document.name} is not valid OBO Graphs JSON: {reason}. Export it again.") from None


def _nodes(graph: dict[str, Any], statements: Statements) -> None:
    ontology = _text(graph.get("id") or "_:ontology")
    statements.add(ontology, TYPE, OWL + "Ontology")
    _meta(ontology, graph.get("meta") or {}, statements)
    if version := (graph.get("meta") or {}).get("version"):
        statements.add(ontology, OWL + "versionIRI", _text(version))
    relations = {edge["pred"] for edge in _each(graph, "edges")}
    linked = {end for edge in _each(graph, "edges") if edge["pred"] != "subPropertyOf" for end in _ends(edge)}
    for node in _each(graph, "nodes"):
        id = _text(node["id"])
        # A node without a type may be no more than the name of a subset.
        if kind := _TYPES.get(node.get("type") or ("PROPERTY" if id in relations else "CLASS" * (id in linked))):
            statements.add(id, TYPE, terms.ANNOTATION if node.get("propertyType") == "ANNOTATION" else kind)
        if node.get("lbl"):
            statements.add(id, terms.LABEL, literal(_text(node["lbl"])))
        _meta(id, node.get("meta") or {}, statements)


def _meta(id: str, meta: dict[str, Any], statements: Statements) -> None:
    said = [
        (terms.DEFINITION, (meta.get("definition") or {}).get("val")),
        (OWL + "deprecated", "true" if meta.get("deprecated") else None),
        *((RDFS + "comment", comment) for comment in _each(meta, "comments")),
        *((OBO_IN_OWL + each.get("pred", "hasRelatedSynonym"), each.get("val")) for each in _each(meta, "synonyms")),
        *((each["pred"], each.get("val")) for each in _each(meta, "basicPropertyValues")),
    ]
    for property, value in said:
        if value:
            statements.annotate(id, _text(property), literal(str(value)))


def _axioms(graph: dict[str, Any], statements: Statements) -> None:
    add = statements.add
    individuals = {node["id"] for node in _each(graph, "nodes") if node.get("type") == "INDIVIDUAL"}
    for edge in _each(graph, "edges"):
        subject, relation, target = _ends(edge)
        if relation in _PLAIN_EDGES or subject in individuals:
            add(subject, _PLAIN_EDGES.get(relation, relation), target)
        else:
            add(subject, SUBCLASS, ("some", relation, target))
    for each in _each(graph, "equivalentNodesSets"):
        for left, right in pairwise(_ids(each, "nodeIds")):
            add(left, terms.SAME if left in individuals else terms.EQUIVALENT, right)
    for each in _each(graph, "logicalDefinitionAxioms"):
        written = _each(each, "restrictions")
        parts = [("some", _text(part["propertyId"]), _text(part["fillerId"])) for part in written if part]
        # A null stands for a restriction that the format cannot hold, without which the rest defines nothing.
        whole = terms.EQUIVALENT if all(written) and (parts or each.get("genusIds")) else SUBCLASS
        add(_text(each["definedClassId"]), whole, ("and", *_ids(each, "genusIds"), *parts))
    for each in _each(graph, "domainRangeAxioms"):
        for predicate, key in [(terms.DOMAIN, "domainClassIds"), (terms.RANGE, "rangeClassIds")]:
            for target in _ids(each, key):
                add(_text(each["predicateId"]), predicate, target)
        for subject, relation, target in map(_ends, _each(each, "allValuesFromEdges")):
            add(subject, SUBCLASS, ("only", relation, target))
    for each in _each(graph, "propertyChainAxioms"):
        add(("chain", *_ids(each, "chainPredicateIds")), terms.SUBPROPERTY, _text(each["predicateId"]))


def _each(entry: dict[str, Any], key: str) -> list[Any]:
    return entry.get(key) or []


def _ids(entry: dict[str, Any], key: str) -> list[str]:
    return [_text(id) for id in _each(entry, key)]


def _ends(edge: dict[str, Any]) -> tuple[str, str, str]:
    return _text(edge.get("sub") or edge["subj"]), _text(edge["pred"]), _text(edge["obj"])


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
