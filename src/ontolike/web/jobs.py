"""Long work on threads of its own, with progress, notes and cancellation."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from fastapi import HTTPException

from ontolike.errors import Error
from ontolike.measures import embeddings
from ontolike.web import limits

_KEPT = 100
_notes = logging.getLogger("ontolike")
_gathered: ContextVar[list[str] | None] = ContextVar("gathered", default=None)


class Cancelled(BaseException):
    """Not an Exception, so that it passes through code that recovers from those."""


@dataclass
class Job:
    id: int
    topic: str
    title: str
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    done: int = 0  # of `total`, in the present step
    total: int = 0
    result: int | None = None  # what its route says
    error: str | None = None
    notes: list[str] = field(default_factory=list)

    def progress(self, done: int, total: int) -> None:
        """Raises once the job is cancelled, so work calls it before it stores anything."""
        if self.state == "cancelled":
            raise Cancelled
        self.done, self.total = done, total


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[int, tuple[Job, threading.Thread]] = {}
        self._ids, self._lock = count(1), threading.Lock()

    def start(self, topic: str, title: str, work: Callable[[Job], int | None]) -> Job:
        """A job on a topic that is being worked on already is that same job."""
        with self._lock:
            running = self.running()
            if same := [job for job in running if job.topic == topic]:
                return same[0]
            if len(running) >= limits.JOBS:
                raise HTTPException(429, f"{limits.JOBS} jobs are running. Wait for one, or cancel it.")
            job = Job(next(self._ids), topic, title)
            thread = threading.Thread(target=_run, args=(job, work), daemon=True)
            kept = {id: each for id, each in self._jobs.items() if id > job.id - _KEPT or each[1].is_alive()}
            thread.start()
            self._jobs = kept | {job.id: (job, thread)}
        return job

    def running(self) -> list[Job]:
        return [job for job, _ in self._jobs.values() if job.state == "running"]

    def get(self, id: int, wait: float = 0) -> Job:
        if id not in self._jobs:
            raise HTTPException(404, "There is no such job. Jobs end when the server stops; start it again.")
        job, thread = self._jobs[id]
        thread.join(wait if job.state == "running" else 0)
        return job

    def cancel(self, id: int) -> Job:
        job = self.get(id)
        if job.state == "running":
            job.state = "cancelled"
        return job


@contextmanager
def noting() -> Iterator[list[str]]:
    """Gather the library's warnings in this block for the page, in place of the terminal."""
    notes: list[str] = []
    _notes.addFilter(_gather)
    token = _gathered.set(notes)
    try:
        yield notes
    finally:
        _gathered.reset(token)


def _gather(record: logging.LogRecord) -> bool:
    notes = _gathered.get()
    if notes is not None and record.levelno >= logging.WARNING and len(notes) < _KEPT:
        notes.append(record.getMessage())
    return notes is None or record.levelno >= logging.ERROR


def _run(job: Job, work: Callable[[Job], int | None]) -> None:
    try:
        with noting() as job.notes, embeddings.watched(job.progress):
            job.result = work(job)
    except Cancelled:
        return
    except Error as error:
        job.error = str(error)
    except Exception:
        _notes.exception("%s failed.", job.title)
        job.error = "This failed unexpectedly. The terminal that runs ontolike serve has the details."
    if job.state == "running":
        job.state = "failed" if job.error else "done"
