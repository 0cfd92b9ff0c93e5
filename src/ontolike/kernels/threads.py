"""Run jobs on several cores. Kernels and NumPy release the GIL, so threads are enough."""

from __future__ import annotations

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from ontolike.errors import OptionError, require_whole

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Job = TypeVar("Job")
Result = TypeVar("Result")
Progress = Callable[[int, int], object]  # is told how much is done, and of how much; may raise to cancel
THREADS = "ONTOLIKE_THREADS"
_WORKER = "ontolike-worker"  # which does nested jobs itself, rather than wait for a pool that it is part of
_FIRST_PROCESS = os.getpid()


def cores() -> int:
    """How many threads a job may use."""
    if given := os.environ.get(THREADS):
        require_whole(THREADS, int(given) if given.isdecimal() else given)
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def slices(count: int, step: int) -> list[slice]:
    step = max(1, step)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def in_order(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int) -> Iterator[Result]:
    """Like map. Only a few jobs run ahead of the consumer, which bounds memory and lets Ctrl-C stop it soon."""
    if min(threads, len(jobs)) <= 1 or threading.current_thread().name.startswith(_WORKER):
        yield from map(work, jobs)
        return
    from concurrent.futures import wait

    pool = _pool(threads, os.getpid())
    running: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(copy_context().run, work, job))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        wait([future for future in running if not future.cancel()])


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Kept, since a new thread needs milliseconds to reach a free core. A forked process needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(threads, _WORKER)


def require_polars() -> None:
    """Polars's threads do not survive a fork, and it would wait for them for ever. Say so instead."""
    if forked_from_polars() and not _polars_answers():
        raise OptionError(
            "Polars cannot work in a process that was forked after its use. Do this step before forking, or start "
            "processes with multiprocessing.get_context('spawn')."
        )


def forked_from_polars() -> bool:
    return os.getpid() != _FIRST_PROCESS and "polars" in sys.modules


@cache
def _polars_answers() -> bool:
    import polars as pl

    probe = threading.Thread(target=pl.LazyFrame({"a": [2, 1], "b": [1, 2]}).sort("a").collect, daemon=True)
    probe.start()
    probe.join(5)
    return not probe.is_alive()
