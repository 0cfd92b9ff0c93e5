"""Compile kernels with Numba, but only once the work that this process asks for repays it.

Importing Numba and loading a kernel takes longer than most single questions. Until it is worth that, callers run
the kernel's source uncompiled, or an equivalent NumPy expression.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

ADD, MULTIPLY, MIN, MAX = range(4)
UFUNCS = (np.add, np.multiply, np.minimum, np.maximum)
NEUTRAL = (0.0, 1.0, np.inf, -np.inf)

_lock = threading.RLock()
_unregistered: list[Callable[..., Any]] = []


class Ledger:
    """The seconds that uncompiled code has cost this process, by its callers' estimates."""

    def __init__(self) -> None:
        self.spent = 0.0
        # A program that has asked this much is likely to ask more. The command line, which will not, waits longer.
        self.patience = 0.025
        self.forced = {"always": True, "never": False}.get(os.environ.get("ONTOLIKE_COMPILE", ""))

    def compiles(self, seconds: float = 0.0) -> bool:
        """Whether to run compiled a job that would take this long otherwise."""
        self.spent += seconds
        return self.spent > self.patience if self.forced is None else self.forced


ledger = Ledger()


def inlined(function: F) -> F:
    """Mark a plain function that kernels call."""
    _unregistered.append(function)
    return function


@inlined
def apply(operation: int, x: Any, y: Any) -> Any:
    """UFUNCS[operation] for two numbers. In a kernel the operation is a constant, and the branches vanish."""
    if operation == ADD:
        return x + y
    if operation == MULTIPLY:
        return x * y
    if operation == MIN:
        return x if x < y else y
    return x if x > y else y


class Kernel:
    """A function of arrays and numbers that allocates nothing and writes only to those named `out` or `out_...`."""

    def __init__(self, source: Callable[..., Any], *, releases_gil: bool = True) -> None:
        self.source, self.releases_gil = source, releases_gil
        self._entries: dict[tuple[Any, ...], Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        """Run it compiled."""
        kinds = tuple(
            [
                (each.dtype, each.ndim, each.flags.c_contiguous) if isinstance(each, np.ndarray) else type(each)
                for each in arguments
            ]
        )
        if kinds not in self._entries:
            self._entries[kinds] = self.entry(*arguments)
        return self._entries[kinds](*arguments)

    def run(self, seconds: float, *arguments: Any) -> Any:
        """Run it compiled or not, given how long it would take uncompiled."""
        return self(*arguments) if ledger.compiles(seconds) else self.source(*map(plain, arguments))

    def entry(self, *arguments: Any) -> Callable[..., Any]:
        """The machine code for arguments like these. It does not check their types."""
        with _lock:
            import numba

            types = []
            for name, argument in zip(self.source.__code__.co_varnames, arguments, strict=False):
                kind = numba.typeof(argument)
                if isinstance(argument, np.ndarray):
                    # Inputs are declared read-only, as mapped arrays are, so that one compilation serves both kinds.
                    written = name.partition("_")[0] == "out"
                    kind = kind.copy(layout="C" if argument.flags.c_contiguous else "A", readonly=not written)
                types.append(kind)
            return self._dispatcher.compile(tuple(types))

    @cached_property
    def _dispatcher(self) -> Any:
        import numba.extending

        options: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
        while _unregistered:
            numba.extending.register_jitable(forceinline=True, **options)(_unregistered.pop())
        # Numba names machine code after the function, so each variant of a closure needs a name of its own.
        constants = [cell.cell_contents for cell in self.source.__closure__ or ()]
        self.source.__qualname__ = "_".join([self.source.__name__, *map(str, constants)]).replace(".", "")
        dispatcher = numba.njit(nogil=self.releases_gil, no_cfunc_wrapper=True, **options)(self.source)
        with suppress(RuntimeError):  # nowhere to write, which only costs time
            dispatcher.enable_caching()
        return dispatcher


def plain(argument: Any) -> Any:
    """An array as a memoryview, which uncompiled code indexes three times as fast."""
    return argument.data if isinstance(argument, np.ndarray) else argument
