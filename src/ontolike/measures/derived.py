"""What several measures work out from an ontology or a query, once for all of them."""

from weakref import WeakKeyDictionary

from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.model.query_parts import QueryPart, query_parts
from ontolike.model.terms import Documents
from ontolike.readers.kept import kept


def documents_of(ontology: Ontology, *, related: bool) -> Documents:
    return kept(ontology, ("documents", related), lambda: Documents.of(ontology, related=related))


def parts_of(ontology: Ontology, query: Frame) -> list[QueryPart]:
    known: WeakKeyDictionary[Frame, list[QueryPart]] = ontology.derived("query parts", WeakKeyDictionary)
    if query not in known:
        known[query] = query_parts(ontology, query)
    return known[query]
