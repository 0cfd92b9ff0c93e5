"""Show how far a long job is, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ontolike.kernels.threads import Progress

_PATIENCE = 1.0  # seconds before a bar appears; a log gets a line ten times as rarely


@contextmanager
def progress(what: str) -> Iterator[Progress]:
    due = time.monotonic() + (_PATIENCE if sys.stderr.isatty() else 10 * _PATIENCE)
    bar = None

    def update(done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if not sys.stderr.isatty():
            print(f"{what}: {done:,} of {total:,}", file=sys.stderr, flush=True)
            due = time.monotonic() + 10 * _PATIENCE
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True, redirect_stdout=False))
            bar.add_task(what)
        bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as stack:
        yield update
