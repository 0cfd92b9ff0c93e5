"""Compile kernels with Numba, but only once the work that this process asks for repays it.

Importing Numba and loading a kernel takes longer than most single questions. Until it is worth that, callers run
the kernel's source uncompiled, or an equivalent NumPy expression.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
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
    """A function of arrays and numbers that writes only to its arguments named `out` or `out_...`."""

    def __init__(self, source: Callable[..., Any]) -> None:
        self.source = source
        names = source.__code__.co_varnames[: source.__code__.co_argcount]
        self._written = [name.partition("_")[0] == "out" for name in names]

    def __call__(self, *arguments: Any) -> Any:
        """Run it compiled, without the GIL."""
        return self._dispatcher(*map(_uniform, arguments, self._written))

    def run(self, seconds: float, *arguments: Any) -> Any:
        """Run it compiled or not, given how long it would take uncompiled."""
        return self(*arguments) if ledger.compiles(seconds) else self.source(*map(plain, arguments))

    def entry(self, *arguments: Any) -> Callable[..., Any]:
        """The machine code for arguments exactly like these, without the cost of checking their types each time."""
        import numba

        return self._dispatcher.compile(tuple(map(numba.typeof, map(_uniform, arguments, self._written))))

    @cached_property
    def _dispatcher(self) -> Any:
        with _lock:
            import numba.extending

            while _unregistered:
                numba.extending.register_jitable(error_model="numpy", forceinline=True)(_unregistered.pop())
            # Numba names machine code after the function, so each variant of a closure needs a name of its own.
            constants = [cell.cell_contents for cell in self.source.__closure__ or ()]
            self.source.__qualname__ = "_".join([self.source.__name__, *map(str, constants)]).replace(".", "")
            dispatcher = numba.njit(nogil=True, error_model="numpy")(self.source)
            try:
                dispatcher.enable_caching()
            except RuntimeError:  # nowhere to write, which only costs time
                return dispatcher
            return dispatcher


def plain(argument: Any) -> Any:
    """An array as a memoryview, which uncompiled code indexes three times as fast."""
    return argument.data if isinstance(argument, np.ndarray) else argument


def _uniform(argument: Any, written: bool) -> Any:
    """Inputs are passed read-only, as mapped arrays are, so that a kernel is compiled once for both kinds."""
    if written or not isinstance(argument, np.ndarray):
        return argument
    view = np.ascontiguousarray(argument).view()
    view.flags.writeable = False
    return view
