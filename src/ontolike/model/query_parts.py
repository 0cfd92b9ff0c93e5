"""The parts of a frame that is not in the ontology, in the ontology's own numbering."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ontolike.errors import OptionError, listing
from ontolike.model.facts import Facts, relation_key, set_members
from ontolike.model.frames import Value
from ontolike.model.literals import Literals
from ontolike.model.ontology import Concept, Ontology, as_list
from ontolike.model.quantities import is_doubtful
from ontolike.model.queries import Frame
from ontolike.model.words import Word

_notes = logging.getLogger("ontolike")


@dataclass(frozen=True)
class QueryPart:
    name: str  # of the property
    property: int  # -1 if no concept has it
    concept: int  # -1 for a literal
    text: str  # as written
    literal: Literals | None  # with one entry
    part: int  # -1 if no concept has it
    count: float
    identity: tuple[str, int, str]  # equal for equal parts, whether or not a concept has them


def query_parts(ontology: Ontology, query: Frame) -> list[QueryPart]:
    """A property that no concept has stays a part, with a note; if all are such, that is an error."""
    facts = ontology.facts
    parts: dict[object, QueryPart] = {}
    unknown = []
    for name, given in query.properties.items():
        property = next(iter(facts.find_property(name) or []), -1)
        if property < 0:
            unknown.append(_unknown(facts, name))
        usual = facts.properties[property] if property >= 0 else name
        for value, count in _counted(name, given):
            for part in _parts(ontology, usual, property, value, count):
                parts.setdefault(part.identity, part)
    if unknown and len(unknown) == len(query.properties):
        raise OptionError(unknown[0])
    for message in unknown:
        _notes.warning("%s The query is ranked without a match for it.", message)
    return list(parts.values())


def _unknown(facts: Facts, name: str) -> str:
    from difflib import get_close_matches

    labels = {relation_key(label): label for label in map(facts.property_label, range(len(facts.properties)))}
    close = [labels[key] for key in get_close_matches(relation_key(name), labels, n=3, cutoff=0.6)]
    advice = f"Did you mean {listing(close)}?" if close else f"The properties are: {listing(labels.values(), 30)}."
    return f"No concept has the property {name!r}. {advice if labels else 'This ontology has no frames.'}"


def _counted(name: str, given: Any) -> Iterator[tuple[Any, float]]:
    if isinstance(given, Mapping):
        for value, count in given.items():
            if not (isinstance(count, Real) and 0 <= float(count) <= 1e15):
                raise OptionError(f"The count of {name} {value} must be a number from 0 up, not {count!r}.")
            yield from ((member, float(count)) for member, _ in _counted(name, value) if count)
    elif isinstance(given, Value):
        if given.facet != "not":
            yield given.value if given.kind in ("concept", "text") else str(given), given.count or 1.0
    elif isinstance(given, str):
        yield from ((member, 1.0) for member in set_members(given))
    elif isinstance(given, tuple) and len(given) == 2 and all(isinstance(end, Real) for end in given):
        low, high = sorted(map(float, given))
        yield (
            f">={low!r}" if high == math.inf else f"<={high!r}" if low == -math.inf else f"(<> {low:.17e} {high:.17e})",
            1.0,
        )
    elif isinstance(given, Concept | Word):
        yield given, 1.0
    elif isinstance(given, Iterable):
        yield from (pair for each in as_list(given) for pair in _counted(name, each))
    elif isinstance(given, Real) and math.isfinite(given):
        yield str(given), 1.0
    else:
        raise OptionError(f"The value of {name} must be a number, a range, a text or a concept, not {given!r}.")


def _parts(ontology: Ontology, name: str, property: int, value: str | Concept | Word, count: float) -> list[QueryPart]:
    frames = ontology.frames

    def part(number: int) -> int:
        key = property << 32 | number + 1
        at = int(np.searchsorted(frames.keys, key))
        return at if number >= 0 and at < len(frames.keys) and frames.keys[at] == key else -1

    if isinstance(value, Concept):
        concepts = [ontology.number(value)]
    elif isinstance(value, Word):
        concepts = list(map(ontology.number, value.senses))
    elif not (concepts := list(ontology.names.ids.find(value))):
        literal = Literals.of([(value, "")])
        known = part(frames.literal_of.get(literal.key[0], -1))
        if known < 0 and np.isnan(literal.low[0]):
            concepts = ontology.names.find(value) or ontology.lexicon.senses(value)
        if not concepts:
            if is_doubtful(value) and np.isfinite([literal.low[0], literal.high[0]]).any():
                _notes.warning("The comma in %s is taken to group thousands. For a fraction, use a point.", value)
            return [
                QueryPart(name, property, -1, value, literal, known, count, (relation_key(name), -1, literal.key[0]))
            ]
    # A word means those of its senses that this property takes somewhere, or else its commonest.
    meant = [concept for concept in concepts if part(concept) >= 0] or concepts[:1]
    if len(concepts) > 1:
        _notes.warning(
            "%s %s is taken as %s.", name, getattr(value, "text", value), listing(map(ontology.names.show, meant))
        )
    show, key = ontology.names.show, relation_key(name)
    return [QueryPart(name, property, each, show(each), None, part(each), count, (key, each, "")) for each in meant]
