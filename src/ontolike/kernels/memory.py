"""How much memory this process may have."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SYSTEM = Path("/")


def most_bytes() -> float:
    """The machine's or, if that is less, what a container or a batch scheduler allows: past that it kills."""
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else math.inf
    return min([machine, *_allowances()])


def _allowances() -> Iterator[int]:
    """Of its control group and those above it, in version 2 of Linux's interface and in version 1."""
    groups = _SYSTEM / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controllers, group = line.split(":", 2)
        if controllers in ("", "memory"):
            own, file = Path(group.lstrip("/")), "memory.limit_in_bytes" if controllers else "memory.max"
            for each in (own, *own.parents):
                with suppress(OSError, ValueError):  # not mounted here, or "max"
                    yield int((_SYSTEM / "sys/fs/cgroup" / controllers / each / file).read_text())
