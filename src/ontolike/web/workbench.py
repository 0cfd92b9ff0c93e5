"""What one server holds, and how a route gets hold of it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from ontolike.measures.measure import Measure
from ontolike.web import limits
from ontolike.web.guard import Access
from ontolike.web.jobs import Job, Jobs
from ontolike.web.reviews import Reviews
from ontolike.web.shelf import Shelf
from ontolike.web.store import Store
from ontolike.web.surveys import Surveys

if TYPE_CHECKING:
    from ontolike.placement.placer import Placer


@dataclass(frozen=True)
class Learning:
    """The options of `placer`, `study` and `fit`."""

    corpus: Sequence[Path] = ()
    examples: str | None = None
    embeddings: bool | str | None = None
    ids: str | None = None  # the range for new concepts


class Workbench:
    def __init__(self, measure: Measure, store: Store, access: Access, learning: Learning, *, chosen: bool) -> None:
        """`chosen` says whether the user picked the measure, rather than leave it to the default."""
        self.measure_was_chosen = chosen
        self.ontology, self.items = measure.ontology, measure.setting.annotations
        self.store, self.access, self.learning = store, access, learning
        self.surveys, self.reviews, self.jobs = Surveys(store), Reviews(store), Jobs()
        self.shelf = Shelf(measure, store, self.surveys)
        self.joins, self.answering = limits.Rate(limits.JOINS_OF_ADDRESS), limits.Rate(limits.REQUESTS_OF_RESPONDENT)
        self._placing, self._watcher = threading.Lock(), Job(0, "", "")

    @contextmanager
    def placing(self, job: Job) -> Iterator["Placer"]:
        """The one placer, which keeps what it has learned, and reports to the job that holds it."""
        with self._placing:
            self._watcher = job
            job.progress(0, 0)
            yield self._placer

    @cached_property
    def _placer(self) -> "Placer":
        from ontolike.placement.placer import placer

        def progress(done: int, total: int) -> None:
            self._watcher.progress(done, total)

        given = self.learning
        corpus = list(given.corpus) or None
        return placer(self.ontology, corpus, given.examples, embeddings=given.embeddings, progress=progress)


async def _workbench(request: Request) -> Workbench:
    return request.app.state.workbench


Bench = Annotated[Workbench, Depends(_workbench)]
