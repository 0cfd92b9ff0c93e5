"""The concepts that someone may mean by the start of a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from ontolike.model.names import EXACT, LABEL, RELATED
from ontolike.model.ontology import Concept, Ontology
from ontolike.model.texts import fold

_BREAKS = r"[ \-/,;:()\[\]]+"
_MOST_WORDS = 12


class Completion(NamedTuple):
    concept: Concept
    synonym: str | None  # that matched, where the label did not


def complete(ontology: Ontology, text: str, k: int = 10) -> list[Completion]:
    """Whole names, then names that start so, that have words which start so, that contain it, or that are spelt alike.

    Within each of these, labels come before synonyms, and short names before long ones.
    """
    found: dict[int, str] = {}
    for concept, name in _matches(ontology, text, k) if fold(text) else ():
        found.setdefault(concept, name)
        if len(found) == k:
            break
    return [Completion(Concept(ontology, each), _synonym(ontology, each, name)) for each, name in found.items()]


def _matches(ontology: Ontology, text: str, k: int) -> Iterator[tuple[int, str]]:
    names, key = ontology.derived("completion", lambda: _names(ontology)), fold(text)
    yield from ((concept, key) for concept in ontology.names.find(text.strip()))
    words = sorted(filter(None, re.split(_BREAKS, key)), key=len, reverse=True)[:_MOST_WORDS] or [key]
    tiers = [
        [pl.col("name").str.starts_with(key)],
        [pl.col("words").str.contains(f" {word}", literal=True) for word in words],
        [pl.col("name").str.contains(word, literal=True) for word in words],
    ]
    matched = False
    for tests in tiers:
        rows = names
        for test in tests:  # one by one, so that each sees only what the last has left
            rows = rows.filter(test)
        matched |= not rows.is_empty()
        yield from rows.select("concept", "name").unique("concept", keep="first", maintain_order=True).head(k).rows()
    if not matched:
        yield from ((concept, key) for concept in ontology.names.index.nearest(text, k))


def _names(ontology: Ontology) -> pl.DataFrame:
    index, name = ontology.names.index, pl.col("name")
    names = pl.DataFrame({"name": index.keys.series(), "concept": index.targets, "kind": index.kinds})
    names = names.sort(pl.col("kind") != LABEL, name.str.len_bytes(), name, "concept")
    return names.select("concept", name, words=(" " + name).str.replace_all(_BREAKS, " ")).rechunk()


def _synonym(ontology: Ontology, concept: int, name: str) -> str | None:
    if fold(ontology.names.labels[concept]) == name:
        return None
    return next((each for each in ontology.names.others_for(concept, EXACT, RELATED) if fold(each) == name), None)
