"""What each concept declares about itself besides its place and names: the rows that frames are made of."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontolike.kernels.arrays import Array, Stored
from ontolike.model.hierarchy import Edges
from ontolike.model.literals import Literals
from ontolike.model.texts import Texts

# `inv` marks the inverse of another concept's row. A `unit` row gives the unit of its property's numbers.
FACETS = ("value", "default", "sem", "inv", "relaxable-to", "not", "unit")
SEM, INV, RELAXABLE_TO, NOT, UNIT = range(2, len(FACETS))

# Whether a row adds to what is inherited, hides farther rows of its property and facet, or is not passed on.
INHERITANCE = ("accumulate", "nearest", "never")
NEAREST, NEVER = 1, 2

# Other spellings of the two relations that measures know by name, folded; `i` and `p` are OAK's.
_SPELLINGS = {
    "is_a": {"i", "isa", "subclassof", "rdfs:subclassof"},
    "part_of": {"p", "partof", "bfo:0000050", "obo_rel:part_of"},
}


def relation_key(name: str) -> str:
    """The form in which the names of properties are compared."""
    key = re.sub(r"[-_\s]+", "_", name.strip().lower())
    return next((usual for usual, others in _SPELLINGS.items() if key in others), key)


def set_members(text: str) -> list[str]:
    """The members of `{red, green}` or `(or red green)`; any other text is its own only member."""
    if match := re.fullmatch(r"\{(.*)\}", text.strip()):
        members = re.split(";" if ";" in match[1] else r"(?<![0-9]),|,(?![0-9])" if ", " in match[1] else ",", match[1])
    elif match := re.fullmatch(r"\((?:or|set)\s(.*)\)", text.strip(), re.IGNORECASE):
        members = re.findall(r"\([^()]*\)|\S+", match[1])
    else:
        return [text]
    return [member.strip() for member in members if member.strip()] or [text]


@dataclass(frozen=True, eq=False, repr=False)
class Facts(Stored):
    """One entry a declared row, by rising concept."""

    concept: Array
    property: Array  # into `properties`
    facet: Array  # into FACETS
    target: Array  # the concept that the value names, or -1
    text: Texts  # the value as written, where it names no concept
    literal: Array  # into `literals`; -1 for a concept, and for a row that only blocks inheritance
    count: Array  # NaN where none is given
    unit: Texts
    implied: Array  # only part of a logical definition
    inheritance: Array  # into INHERITANCE
    literals: Literals
    properties: tuple[str, ...]
    property_names: tuple[tuple[str, str], ...]  # a property, and a label or another id of it
    property_parents: tuple[tuple[str, str], ...]  # a property, and one that it is a kind of

    def find_property(self, name: str) -> list[int] | None:
        """The properties that a name stands for: empty if it is declared but unused, None if unknown."""
        key = relation_key(name)
        named = {property for property, other in self.property_names if relation_key(other) == key}
        found = [i for i, each in enumerate(self.properties) if each in named or relation_key(each) == key]
        return found if found or named else None

    def property_label(self, property: int) -> str:
        """In OBO and OWL a property's id is often a code, such as RO:0002202; then its label says more."""
        id = self.properties[property]
        return self._labels.get(id, id)

    @cached_property
    def _labels(self) -> dict[str, str]:
        coded = re.compile(r"[:/]").search
        return {id: name for id, name in reversed(self.property_names) if coded(id) and not coded(name)}

    def edges(self, properties: list[int]) -> Edges:
        """The rows of these properties that assert a link to another concept."""
        # In a frame table `sem` is the usual way to give a value. In OWL it is `only`, which asserts no link.
        asserting = (self.facet < RELAXABLE_TO) & ((self.facet != SEM) | (self.inheritance == NEAREST))
        rows = np.isin(self.property, properties) & (self.target >= 0) & asserting
        return Edges(self.concept, self.target, self.implied).where(rows)
