"""Things to compare that are not in the ontology. Each is equal only to itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ontolike.errors import OptionError


@dataclass(frozen=True, eq=False)
class Text:
    """A piece of free text."""

    text: str

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not self.text.strip():
            raise OptionError(f"A text query needs some words, not {self.text!r}.")

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Frame:
    """Properties and their values, as in `Frame({"weight": "10 kg", "has-part": {"leg": 4, "back": 1}})`.

    A value is a number, a pair of numbers for a range, a concept, or text as a frame table would hold it.
    A property takes one value, a list or set of them, or a mapping from each to its count.
    """

    properties: Mapping[str, Any]

    def __post_init__(self) -> None:
        if not isinstance(self.properties, Mapping) or not all(isinstance(key, str) for key in self.properties):
            raise OptionError(f"A frame maps the names of properties to values; {self.properties!r} does not.")
        # Measures remember what they made of a query, so a later change to the caller's mapping must not reach it.
        object.__setattr__(self, "properties", dict(self.properties))

    def __str__(self) -> str:
        return "; ".join(f"{name}={_shown(given)}" for name, given in self.properties.items())


def _shown(given: Any) -> str:
    if isinstance(given, list | tuple | set | frozenset | Mapping):
        return ", ".join(sorted(map(_shown, given)) if isinstance(given, set | frozenset) else map(_shown, given))
    # A Concept has a label or an id, and a Word its text.
    return next((text for name in ("label", "id", "text") if (text := getattr(given, name, None))), str(given))
