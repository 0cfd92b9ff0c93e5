"""The measures that requests may name. A name is looked up here, and never taken for a file."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import polars as pl

from ontolike.measures import catalogue
from ontolike.measures.learned.model import Model, record_of
from ontolike.measures.learned.saved import Saved
from ontolike.measures.making import measure
from ontolike.measures.measure import Measure
from ontolike.measures.record import Record
from ontolike.web.store import Store
from ontolike.web.surveys import Survey, Surveys

MINE = "mine"
SCALE = (1, 5)

_EMBEDDING = ("embedding", "blend")


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    summary: str
    formula: str | None = None
    distance: bool = False
    unit: bool = True  # whether scores lie between 0 and 1
    own: bool = False  # made from the user's ratings or file
    slow: bool = False  # it may have to fetch a sentence model, and embed every concept


@dataclass
class _Slot:
    lock: threading.RLock = field(default_factory=threading.RLock)
    stamp: Hashable = None  # of what the measure was made from
    measure: Measure | None = None


class Shelf:
    """`first` is the measure that the server was started with. The others share its IC and annotations."""

    def __init__(self, first: Measure, store: Store, surveys: Surveys) -> None:
        self.first, self.store, self.surveys = first, store, surveys
        self._slot: Callable[[str, str], _Slot] = lru_cache(maxsize=128)(lambda *_: _Slot())

    @property
    def start(self) -> str:
        """The measure that the owner's ratings move."""
        return self.first.name if isinstance(self.first, Model) else "blend_lite"

    def offers(self) -> list[Offer]:
        listed = [_offer(record, own=False) for record in catalogue.records()]
        if self.first.name not in [offer.name for offer in listed]:
            listed.append(_offer(self.first.record, own=True))
        if self.own_ratings():
            listed.append(Offer(MINE, "My measure", f"{self.start}, moved by your own ratings.", own=True))
        for survey in list(self.surveys.by_key.values()):
            if "model" in self.surveys.results(survey):
                title, summary = survey.questionnaire.title, "Fitted to the ratings of this survey."
                listed.append(Offer(f"survey-{survey.id}", title, summary, own=True, slow=True))
        return listed

    def own_ratings(self) -> list[tuple[str, str, int]]:
        """The oldest first, without those of concepts that this ontology lacks."""
        rows, ontology = self.store.rows("SELECT a, b, rating FROM own_ratings ORDER BY time"), self.first.ontology
        return [(a, b, rating) for a, b, rating in rows if a in ontology and b in ontology]

    def is_ready(self, name: str) -> bool:
        slot = self._slot(name, self.first.combine)
        if not slot.lock.acquire(blocking=False):
            return False
        slot.lock.release()
        return slot.measure is not None

    @contextmanager
    def using(self, name: str | None = None, combine: str | None = None) -> Iterator[Measure]:
        """A measure keeps state between questions, so it answers one at a time."""
        name, combine = name or self.first.name, combine or self.first.combine
        stamp, build = self._recipe(name, combine)
        slot = self._slot(name, combine)
        with slot.lock:
            if slot.measure is None or slot.stamp != stamp:
                slot.measure, slot.stamp = build(), stamp
            yield slot.measure

    def _recipe(self, name: str, combine: str) -> tuple[Hashable, Callable[[], Measure]]:
        if name == self.first.name:
            return None, lambda: self._made(self.first.record, combine, **self.first.options)
        if name == MINE:
            ratings = self.own_ratings()
            return tuple(ratings), lambda: self._adapted(ratings, combine)
        for survey in list(self.surveys.by_key.values()):
            if name == f"survey-{survey.id}" and (kept := self.surveys.results(survey).get("model")):
                return kept["time"], partial(self._fitted, survey, name, combine)
        record = catalogue.find(name)
        return None, lambda: self._made(record, combine)

    def _fitted(self, survey: Survey, name: str, combine: str) -> Measure:
        return self._made(record_of(Saved.from_json(self.surveys.result(survey, "model")), name), combine)

    def _adapted(self, ratings: list[tuple[str, str, int]], combine: str) -> Measure:
        with self.using(self.start, combine) as start:
            assert isinstance(start, Model)
            table = pl.DataFrame(ratings, ["a", "b", "rating"], orient="row")
            return start.adapt(table, scale=SCALE) if ratings else start

    def _made(self, record: Record, combine: str, **options: Any) -> Measure:
        setting = self.first.setting
        given: dict[str, Any] = {"ic": setting.ic_source, "annotations": setting.annotations, **options}
        return measure(
            setting.ontology, record, combine=combine, log_base=setting.log_base, threads=self.first.threads, **given
        )


def _offer(record: Record, *, own: bool) -> Offer:
    summary, unit = record.summary.partition("\n")[0], (record.low, record.high) == (0, 1)
    slow = record.name in _EMBEDDING
    return Offer(record.name, record.name, summary, record.formula, record.distance, unit, own, slow)
