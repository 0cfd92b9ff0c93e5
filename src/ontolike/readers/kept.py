"""Keep what is worked out from an ontology: in memory, and where that pays, in the cache."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np
import xxhash

from ontolike.model.ontology import Ontology
from ontolike.readers.cache import cached

T = TypeVar("T")
_WORTH_A_FILE = 2000  # concepts


def kept(ontology: Ontology, what: Hashable, build: Callable[[], T], *, slow: bool = False) -> T:
    """`what` is told apart by its repr. What is `slow` to build is cached even for a small ontology."""

    def from_cache() -> T:
        # A copy made by `without` has no files to be known by.
        identity = ontology.origin.digest or ontology.derived("fingerprint", lambda: fingerprint(ontology))
        return cached([], (what, identity), lambda *_: build())

    return ontology.derived(what, from_cache if slow or len(ontology) >= _WORTH_A_FILE else build)


def fingerprint(value: Any) -> str:
    """Of the content of records and arrays, without what only says where they came from."""
    state = xxhash.xxh3_128()
    for piece in _content(value):
        state.update(piece)
    return state.hexdigest()


def _content(value: Any) -> Iterator[bytes | memoryview]:
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield str((value.dtype, value.shape)).encode()
        yield np.ascontiguousarray(value).ravel().view(np.uint8).data
    elif is_dataclass(value):
        for each in fields(value):
            if each.name not in ("origin", "report", "index", "obsolete"):
                yield from _content(getattr(value, each.name))
    elif isinstance(value, tuple | np.ndarray) or (
        isinstance(value, list) and not isinstance(next(iter(value), ""), str)
    ):
        for member in value:
            yield from _content(member)
    else:
        yield ascii(value).encode()
