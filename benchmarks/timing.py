"""Clocks and tables that every benchmark shares."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

SHARED = Path(os.environ.get("ONTOLIKE_DATA") or Path(__file__).parent.parent.parent / "shared")
ONTOLOGIES = SHARED / "data" / "ontologies"
ONTOLIKE = str(Path(sys.executable).with_name("ontolike"))

# A child's peak memory starts at its parent's, so a small process in between does the measuring.
_MEASURER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def hardware() -> str:
    cpus = Path("/proc/cpuinfo")
    lines = cpus.read_text().splitlines() if cpus.exists() else []
    name = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    return f"{name}, {os.cpu_count()} cores, Python {platform.python_version()}"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measured(
    command: Sequence[object], cache: Path, *, prepare: Callable[[], None] | None = None
) -> tuple[Usage, int, str]:
    """One whole process, with its status and standard error. `prepare` runs in it first."""
    measurer, environment = (
        [sys.executable, "-c", _MEASURER, *map(str, command)],
        {**os.environ, "ONTOLIKE_CACHE": str(cache)},
    )
    done = subprocess.run(measurer, env=environment, capture_output=True, text=True, check=True, preexec_fn=prepare)
    took, peak, status = done.stdout.split()
    return Usage(float(took), float(peak) / (2**20 if sys.platform == "darwin" else 2**10)), int(status), done.stderr


def process(command: Sequence[object], *, cache: Path | None = None, repeats: int = 3) -> Usage:
    """The median time and the peak memory of a whole process. Without `cache`, each run gets an empty one."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as empty:
            usage, status, said = measured(command, cache or Path(empty))
        if status:
            sys.exit(said)
        runs.append(usage)
    return Usage(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs))


def duration(seconds: float) -> str:
    scale, unit = next(((s, u) for s, u in [(1, "s"), (1e-3, "ms")] if seconds >= s), (1e-6, "µs"))
    return f"{seconds / scale:.3g} {unit}"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def race(title: str, rows: Iterable[tuple[str, float, str, float]]) -> None:
    """Print workloads, each with our time, a peer's name and the peer's time."""
    table(
        title,
        ["Workload", "ontolike", "Peer", "Times faster"],
        (
            (workload, duration(ours), f"{peer} {duration(theirs)}", f"{theirs / ours:,.{int(theirs < 20 * ours)}f}")
            for workload, ours, peer, theirs in rows
        ),
    )
