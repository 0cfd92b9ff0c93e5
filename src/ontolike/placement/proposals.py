"""What the placer proposes for one sense of a term, in a form that a curator can review and a store can keep."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from ontolike.errors import OptionError
from ontolike.model.additions import Addition

VERSION = 1
COLUMNS = {
    "id": pl.String,
    "label": pl.String,
    "relation": pl.String,
    "score": pl.Float64,
    "recommended": pl.Boolean,
    "evidence": pl.String,
}


@dataclass(frozen=True)
class Place:
    id: str
    label: str | None
    relation: str  # same or child
    score: float
    recommended: bool
    evidence: str
    sibling: str | None = None  # the child of this concept that the term is most like


@dataclass(frozen=True)
class FrameValue:
    property: str
    value: str  # a concept's id, or text as a frame table would hold it
    label: str | None  # of a concept
    count: int
    sentences: tuple[str, ...]  # the first few that say so


@dataclass(frozen=True)
class Proposal:
    label: str
    definition: str | None
    places: tuple[Place, ...]  # the likeliest first
    used: tuple[str, ...]  # the kinds of evidence
    caution: str | None = None  # why no place is recommended
    sense: int = 1
    share: float = 1.0  # of the term's sentences that have this sense
    frame: tuple[FrameValue, ...] = ()
    sentences: tuple[str, ...] = ()

    @property
    def recommended(self) -> Place | None:
        return next((place for place in self.places if place.recommended), None)

    def accept(self, target: str | None = None, relation: str | None = None) -> Addition:
        """The change that puts the term at its first place, or at any concept. It is a child unless said otherwise."""
        if target is None and not self.places:
            raise OptionError(f"No place was found for {self.label!r}. Name a concept.")
        target = target or self.places[0].id
        proposed = next((place.relation for place in self.places if place.id == target), "child")
        return Addition(self.label, target, relation or proposed, self.definition)

    def table(self) -> pl.DataFrame:
        return table(self.places)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. `from_dict` of this or any later release reads it."""
        return {"version": VERSION, **asdict(self)}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Proposal:
        if record.get("version") != VERSION:
            raise OptionError(f"This release cannot read a proposal of version {record.get('version')!r}. Upgrade.")
        nested: dict[str, Any] = {
            "places": tuple(Place(**place) for place in record["places"]),
            "frame": tuple(FrameValue(**{**each, "sentences": tuple(each["sentences"])}) for each in record["frame"]),
            "used": tuple(record["used"]),
            "sentences": tuple(record["sentences"]),
        }
        return cls(**({key: value for key, value in record.items() if key != "version"} | nested))


def table(places: Sequence[Place]) -> pl.DataFrame:
    return pl.DataFrame([[getattr(place, name) for name in COLUMNS] for place in places], COLUMNS, orient="row")
