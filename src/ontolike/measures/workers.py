"""Score the parts of a run on a Dask cluster. Workers need ontolike, but none of the files and no shared disk."""

from __future__ import annotations

import ctypes
import os
import pickle
import platform
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker
from distributed.client import FutureCancelledError
from distributed.protocol.pickle import dumps

import ontolike
from ontolike.errors import Error
from ontolike.kernels.arrays import Array
from ontolike.measures.operands import Named, Side
from ontolike.measures.partitions import Run
from ontolike.measures.streams import Job
from ontolike.measures.tiles import Columns

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # see mallopt(3)
_lock = threading.Lock()


class _Inputs(WorkerPlugin):  # type: ignore[misc]
    """As a plugin, the inputs reach every worker once, also one that joins later or replaces a dead one."""

    def __init__(self, run: Run) -> None:
        sides = [(side.batch, side.names, side.missing) for side in (run.job.rows, run.job.side)]
        self.version = ontolike.__version__
        self.packed = dumps((run.measure, sides, run.cut, run.labels, run.columns))
        self._run: Run | None = None

    def setup(self, worker: object) -> None:
        _keep_freed_memory(True)

    def teardown(self, worker: object) -> None:
        _keep_freed_memory(False)

    def run(self) -> Run:
        if self.version != ontolike.__version__:
            raise Error(f"A worker has ontolike {ontolike.__version__}. Install {self.version} on every worker.")
        with _lock:
            if self._run is None:
                measure, sides, *rest = pickle.loads(self.packed)
                rows, columns = (Side(batch, _Names(names), missing) for batch, names, missing in sides)
                engine = replace(measure.engine, threads=1)  # Dask runs a task on each core
                self._run = Run(measure, Job(rows, columns, Columns(engine, columns.batch)), *rest)
            return self._run


def _keep_freed_memory(keep: bool) -> None:
    """Dask has glibc give freed memory back at once. Fetching it again for each tile makes a run 1.5 times as long."""
    if platform.libc_ver()[0] == "glibc" and (usual := os.environ.get("MALLOC_TRIM_THRESHOLD_", "")).isdecimal():
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 128 << 20 if keep else int(usual))
        mallopt(_M_MMAP_THRESHOLD, 32 << 20 if keep else 128 << 10)


class _Names:
    def __init__(self, names: Named) -> None:
        self.ids, self.labels = names

    def __call__(self, at: Array) -> Named:
        positions = at.tolist()
        return [self.ids[i] for i in positions], [self.labels[i] for i in positions]


def _score(inputs: str, number: int, part: slice) -> tuple[int, bytes]:
    return number, get_worker().plugins[inputs].run().parquet(part)


def on_workers(run: Run, wanted: dict[int, slice], client: Any) -> Iterator[tuple[int, bytes]]:
    """Each part as it is done. Only a few a core are under way, so that results cannot pile up on the workers."""
    name, waiting = f"ontolike-{os.urandom(8).hex()}", list(wanted.items())[::-1]
    with ExitStack() as stack:
        try:
            if isinstance(client, str):
                client = stack.enter_context(Client(client, timeout=15, set_as_default=False))
            client.register_plugin(_Inputs(run), name=name)
            running = as_completed(loop=client.loop)
            stack.callback(_leave, client, name, running)
            while waiting or not running.is_empty():
                room = 2 * sum(client.nthreads().values()) + 2
                while waiting and running.count() < room:
                    running.add(client.submit(_score, name, *waiting.pop(), pure=False))
                yield next(running).result()
        except (OSError, ValueError, KilledWorker, FutureCancelledError) as error:
            raise Error(f"The Dask cluster failed ({error}). The same command resumes the run.") from None


def _leave(client: Any, name: str, running: Any) -> None:
    running.clear()
    with suppress(OSError):
        if client.status == "running":
            client.unregister_worker_plugin(name)
