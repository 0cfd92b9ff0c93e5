"""One case: what was found, and what was looked for and not found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ontolike.model.annotations import Annotations
from ontolike.model.ontology import Concept, as_list


@dataclass(frozen=True, init=False)
class Findings:
    """It goes wherever a set of concepts goes, as the set of those present. `likelihood` also weighs the excluded."""

    present: tuple[Any, ...]
    excluded: tuple[Any, ...]

    def __init__(self, present: str | Concept | Iterable[Any], excluded: str | Concept | Iterable[Any] = ()) -> None:
        object.__setattr__(self, "present", _listed(present))
        object.__setattr__(self, "excluded", _listed(excluded))

    @classmethod
    def of(cls, annotations: Annotations, item: str) -> Findings:
        present = sorted(annotations[item]) if item in annotations else []
        negated = {each.concept for each in annotations.details(item) if each.negated}
        return cls(present, sorted(negated.difference(present)))

    def __iter__(self) -> Iterator[Any]:
        return iter(self.present)

    def __len__(self) -> int:
        return len(self.present)


def _listed(things: Any) -> tuple[Any, ...]:
    return tuple(as_list(things)) if isinstance(things, Iterable) and not isinstance(things, str) else (things,)
