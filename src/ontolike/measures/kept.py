"""What measures work out from an ontology and from queries, kept so that it is worked out once."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.model.query_parts import QueryPart, query_parts
from ontolike.readers import cache

T = TypeVar("T")

_WORTH_A_FILE = 2000  # concepts


def kept(ontology: Ontology, name: str, compute: Callable[[], T]) -> T:
    """In memory, and for a large ontology in the cache. The cache notices changes only to code under model/."""
    digest = ontology.origin.digest
    if not digest or len(ontology) < _WORTH_A_FILE:
        return ontology.derived(name, compute)
    return ontology.derived(name, lambda: cache.cached([], (name, digest), lambda *_: compute()))


def parts_of(ontology: Ontology, query: Frame) -> list[QueryPart]:
    known: WeakKeyDictionary[Frame, list[QueryPart]] = ontology.derived("query parts", WeakKeyDictionary)
    if query not in known:
        known[query] = query_parts(ontology, query)
    return known[query]
